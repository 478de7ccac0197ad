package plan

// ScannedBytes returns the size of the files that the roots read.
func ScannedBytes(roots ...Node) (bytes int64) {
	for _, scan := range Scans(roots...) {
		for _, group := range scan.Groups {
			for _, file := range group.Files {
				bytes += file.Size
			}
		}
	}
	return bytes
}
