package cuda

// PartNames lists, for each part of the headers, the names that call for it and the namespace that holds them.
func PartNames() (names [][]string, namespaces []string) {
	for _, p := range parts() {
		names, namespaces = append(names, p.names), append(namespaces, p.word)
	}
	return names, namespaces
}
