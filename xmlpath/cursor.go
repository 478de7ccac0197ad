package xmlpath

import "github.com/antchfx/xpath"

// A cursor is the xpath package's view of a document.
type cursor struct {
	doc      *document
	at       int
	prefixes bool
}

func (c *cursor) node() *node              { return &c.doc.nodes[c.at] }
func (c *cursor) NodeType() xpath.NodeType { return c.node().kind }
func (c *cursor) LocalName() string        { return c.node().name.Local }
func (c *cursor) Value() string            { return c.doc.value(c.at) }
func (c *cursor) Identity() uint64         { return uint64(c.at) }
func (c *cursor) MoveToRoot()              { c.at = 0 }
func (c *cursor) MoveToChild() bool        { return c.follow(c.node().child) }
func (c *cursor) MoveToNext() bool         { return c.follow(c.node().next) }
func (c *cursor) MoveToPrevious() bool     { return c.follow(c.node().previous) }

func (c *cursor) Prefix() string {
	if c.prefixes {
		return c.node().name.Space
	}
	return ""
}

func (c *cursor) Copy() xpath.NodeNavigator { return new(*c) }

func (c *cursor) follow(link int) bool {
	if link != 0 {
		c.at = link
	}
	return link != 0
}

func (c *cursor) MoveToParent() bool {
	moves := c.at != 0
	c.at = c.node().parent
	return moves
}

func (c *cursor) MoveToNextAttribute() bool {
	next := c.at + 1
	return next < len(c.doc.nodes) && c.doc.nodes[next].kind == xpath.AttributeNode && c.follow(next)
}

func (c *cursor) MoveToFirst() bool {
	return c.node().previous != 0 && c.follow(c.doc.nodes[c.node().parent].child)
}

func (c *cursor) MoveTo(other xpath.NodeNavigator) bool {
	c.at = other.(*cursor).at
	return true
}
