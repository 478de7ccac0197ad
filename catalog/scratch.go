package catalog

// NewScratch returns the path of a folder to be, hidden in the warehouse, which a cluster can reach too.
// It goes when remove is called, or else at the next start.
func (c *Catalog) NewScratch() (path string, remove func(), err error) {
	s := &staging{catalog: c}
	path, err = s.newPath(c.warehouse.Root)
	return path, s.remove, err
}
