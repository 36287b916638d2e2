package sqlitefile

// The kinds of page, by their first byte.
const (
	indexInterior = 2
	tableInterior = 5
	indexLeaf     = 10
	tableLeaf     = 13
)

// Tree gives the pages of the table or index at a root, but for overflow pages, and tells whether it reached them all.
func (f *File) Tree(root uint32) (pages []uint32, whole bool) {
	pages, whole = []uint32{root}, true
	seen := map[uint32]bool{root: true}
	for i := 0; i < len(pages); i++ {
		page := f.page(pages[i])
		if page[0] != indexInterior && page[0] != tableInterior {
			whole = whole && (page[0] == indexLeaf || page[0] == tableLeaf)
			continue
		}
		// A cell starts with its child, and the last child is in the page's header.
		for _, cell := range append(cells(page), page[8:]) {
			if child := bigEndian.Uint32(cell); !seen[child] {
				pages, seen[child] = append(pages, child), true
			}
		}
	}
	return pages, whole
}

// cells gives, for each cell of a page, the bytes from its start to the page's end.
func cells(page []byte) (found [][]byte) {
	const smallestCell = 4
	offsets := page[8:]
	if page[0] == indexInterior || page[0] == tableInterior {
		offsets = page[12:]
	}
	for i := range min(int(bigEndian.Uint16(page[3:])), len(offsets)/2) {
		if offset := int(bigEndian.Uint16(offsets[2*i:])); offset <= pageSize-smallestCell {
			found = append(found, page[offset:])
		}
	}
	return found
}

// Rows gives the table rows or index entries on a page, as the bytes of each column. A row may be cut short, or wrong.
func (f *File) Rows(number uint32) (rows [][][]byte) {
	page := f.page(number)
	for _, cell := range cells(page) {
		switch page[0] {
		case tableLeaf:
			size, rest := varint(cell)
			_, rest = varint(rest) // the rowid
			rows = append(rows, columns(f.payload(rest, size)))
		case indexInterior:
			cell = cell[4:]
			fallthrough
		case indexLeaf:
			// A key under 1,000 bytes never overflows.
			size, rest := varint(cell)
			rows = append(rows, columns(prefix(rest, size)))
		}
	}
	return rows
}

// payload joins the part of a row that is in its cell to its chain of overflow pages, as far as that goes.
func (f *File) payload(cell []byte, size uint64) []byte {
	const mostLocal, leastLocal, perOverflow = pageSize - 35, (pageSize-12)*32/255 - 23, pageSize - 4
	if size <= mostLocal {
		return prefix(cell, size)
	}
	local := leastLocal + (size-leastLocal)%perOverflow
	if local > mostLocal {
		local = leastLocal
	}
	if uint64(len(cell)) < local+4 {
		return cell
	}
	payload, seen := cell[:local:local], map[uint32]bool{0: true}
	for next := bigEndian.Uint32(cell[local:]); !seen[next] && uint64(len(payload)) < size; {
		page := f.page(next)
		seen[next] = true
		payload, next = append(payload, page[4:]...), bigEndian.Uint32(page)
	}
	return prefix(payload, size)
}

// columns splits a record, up to its first column that is no text or blob.
func columns(record []byte) (values [][]byte) {
	const firstStringType = 12
	headerSize, _ := varint(record)
	header := prefix(record, headerSize)
	body := record[len(header):]
	for _, header = varint(header); len(header) > 0; {
		var serialType uint64
		if serialType, header = varint(header); serialType < firstStringType {
			break
		}
		value := prefix(body, (serialType-firstStringType)/2)
		values, body = append(values, value), body[len(value):]
	}
	return values
}

// varint reads SQLite's kind: the high bits come first, and a ninth byte counts whole.
func varint(bytes []byte) (value uint64, rest []byte) {
	for i, b := range bytes {
		if i == 8 {
			return value<<8 | uint64(b), bytes[i+1:]
		}
		value = value<<7 | uint64(b&0x7f)
		if b < 0x80 {
			return value, bytes[i+1:]
		}
	}
	return value, nil
}

func prefix(bytes []byte, size uint64) []byte { return bytes[:min(size, uint64(len(bytes)))] }
