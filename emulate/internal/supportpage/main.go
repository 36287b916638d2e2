// Command supportpage writes the instruction table as Markdown to the file that its argument names.
package main

import (
	"log"
	"os"

	"ptxplay/emulate/internal/isa"
)

func main() {
	if err := os.WriteFile(os.Args[1], []byte(isa.Page()), 0o644); err != nil {
		log.Fatal(err)
	}
}
