package cuda

// PartNames lists, for each part of the headers, the names that call for it and the namespace that holds them.
func PartNames() (names [][]string, namespaces []string) {
	for _, p := range parts() {
		namespace := p.word
		if p.header == matrixHeader {
			namespace = "nvcuda::wmma"
		}
		names, namespaces = append(names, p.names), append(namespaces, namespace)
	}
	return names, namespaces
}
