package web

import (
	"net/http"

	"github.com/klauspost/compress/gzhttp"
	"github.com/klauspost/compress/gzip"
)

// compressAnswers leaves answers under 1 KiB alone. Its compressor keeps no state, since a usual one holds a megabyte for
// as long as a slow client reads.
func compressAnswers() guard {
	wrap, err := gzhttp.NewWrapper(gzhttp.CompressionLevel(gzip.StatelessCompression), gzhttp.EnableZstd(false))
	if err != nil {
		panic(err) // The options are constants.
	}
	return func(next http.Handler) http.Handler { return wrap(next) }
}
