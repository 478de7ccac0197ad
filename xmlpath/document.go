package xmlpath

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/antchfx/xpath"
)

// maxDepth bounds how deep elements nest.
const maxDepth = 1000

// A node is an entry of a document. Its links are indexes, and 0, the root's, stands for none.
type node struct {
	kind                          xpath.NodeType
	name                          xml.Name // its Space is the prefix
	text                          string
	parent, child, next, previous int
	end                           int // the index after the last descendant
}

// A document has its nodes in document order. An element's attributes follow it directly.
type document struct {
	nodes      []node
	open, last int // the element that is being read, and its latest child
	depth      int
}

// entityDeclaration takes a megabyte, and so is compiled when it is first needed.
var entityDeclaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<!ENTITY\s+([^\s%]+)\s+(?:"([^"&<]{0,1000})"|'([^'&<]{0,1000})')`)
})

// parse reads a text whole. It never opens an external entity or DTD.
func (d *document) parse(text string) error {
	*d = document{nodes: append(d.nodes[:0], node{kind: xpath.RootNode})}
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil } // The text is already decoded.
	for elements := 0; ; {
		token, err := decoder.RawToken()
		switch t := token.(type) {
		case xml.StartElement:
			if d.depth == 0 {
				elements++
			}
			err = d.start(t)
		case xml.EndElement:
			err = d.finish(t)
		case xml.CharData:
			err = d.addText(string(t))
		case xml.Comment:
			d.add(node{kind: xpath.CommentNode, text: string(t)})
		case xml.Directive:
			decoder.Entity = map[string]string{}
			for _, match := range entityDeclaration().FindAllStringSubmatch(string(t), -1) {
				decoder.Entity[match[1]] = match[2] + match[3]
			}
		}
		switch {
		case errors.Is(err, io.EOF) && (elements != 1 || d.depth > 0):
			return errors.New("it must be one whole element")
		case errors.Is(err, io.EOF):
			d.nodes[0].end = len(d.nodes)
			return nil
		case err != nil:
			return err
		}
	}
}

func (d *document) add(n node) {
	at := len(d.nodes)
	n.parent, n.previous, n.end = d.open, d.last, at+1
	if d.last == 0 {
		d.nodes[d.open].child = at
	} else {
		d.nodes[d.last].next = at
	}
	d.nodes, d.last = append(d.nodes, n), at
}

func (d *document) start(element xml.StartElement) error {
	if d.depth++; d.depth > maxDepth {
		return fmt.Errorf("its elements nest more than %d deep", maxDepth)
	}
	d.add(node{kind: xpath.ElementNode, name: element.Name})
	d.open, d.last = d.last, 0
	for _, attribute := range element.Attr {
		if name := attribute.Name; name.Space != "xmlns" && name.Local != "xmlns" {
			d.nodes = append(d.nodes, node{kind: xpath.AttributeNode, name: name, text: attribute.Value, parent: d.open})
		}
	}
	return nil
}

func (d *document) finish(element xml.EndElement) error {
	open := &d.nodes[d.open]
	if d.depth == 0 || open.name != element.Name {
		return fmt.Errorf("</%s> closes no open element", element.Name.Local)
	}
	open.end = len(d.nodes)
	d.open, d.last = open.parent, d.open
	d.depth--
	return nil
}

func (d *document) addText(text string) error {
	switch {
	case d.depth == 0 && strings.Trim(text, " \t\r\n\ufeff") != "":
		return errors.New("it has text outside its element")
	case d.depth == 0 || text == "":
	case d.last != 0 && d.nodes[d.last].kind == xpath.TextNode:
		d.nodes[d.last].text += text
	default:
		d.add(node{kind: xpath.TextNode, text: text})
	}
	return nil
}

// value is a node's string value: for an element, all the text within it.
func (d *document) value(at int) (text string) {
	n := &d.nodes[at]
	if n.kind != xpath.ElementNode && n.kind != xpath.RootNode {
		return n.text
	}
	var buffer [4]string
	parts := buffer[:0]
	for i := at + 1; i < n.end; i++ {
		if d.nodes[i].kind == xpath.TextNode {
			parts = append(parts, d.nodes[i].text)
		}
	}
	return strings.Join(parts, "")
}
