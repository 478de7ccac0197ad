package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// A trinoClient posts a statement, and follows the links in the replies.
type trinoClient struct {
	ctx             context.Context
	address, schema string
}

type trinoReply struct {
	NextURI string
	Data    [][]any
	Error   *struct{ Message string }
}

func (c *trinoClient) query(sql string) (rows [][]string, err error) {
	reply, err := c.call(http.MethodPost, "http://"+c.address+"/v1/statement", sql)
	for ; err == nil; reply, err = c.call(http.MethodGet, reply.NextURI, "") {
		if reply.Error != nil {
			return nil, errors.New(reply.Error.Message)
		}
		for _, values := range reply.Data {
			row := make([]string, len(values))
			for i, value := range values {
				if row[i] = null; value != nil {
					row[i] = fmt.Sprint(value)
				}
			}
			rows = append(rows, row)
		}
		if reply.NextURI == "" {
			break
		}
	}
	return rows, err
}

func (c *trinoClient) call(method, url, body string) (reply trinoReply, err error) {
	request, err := http.NewRequestWithContext(c.ctx, method, url, strings.NewReader(body))
	if err != nil {
		return reply, err
	}
	request.Header = http.Header{"X-Trino-User": {"bench"}, "X-Trino-Catalog": {"hive"}, "X-Trino-Schema": {c.schema}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return reply, errors.New(response.Status)
	}
	c.schema = cmp.Or(response.Header.Get("X-Trino-Set-Schema"), c.schema)
	decoder := json.NewDecoder(response.Body)
	decoder.UseNumber()
	return reply, decoder.Decode(&reply)
}

func (*trinoClient) close() {}
