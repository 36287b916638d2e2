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

// PartTexts gives the file and the text of each part, in the order of PartNames.
func PartTexts() (files, texts []string) {
	for _, p := range parts() {
		files, texts = append(files, p.file), append(texts, p.text)
	}
	return files, texts
}

// AsBfloat respells a text about __half for __nv_bfloat16.
var AsBfloat = asBfloat
