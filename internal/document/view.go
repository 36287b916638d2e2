package document

// View is how the page showed a document. It changes no result, and the page ignores a name that it does not know.
type View struct {
	// Pane is "compare" or "debugger": which of the two was in front while a comparison was open.
	Pane string `json:"pane,omitempty"`
	// Tab is the debugger's tab, such as "lanes", and Output the compiler's, such as "ir".
	Tab    string `json:"tab,omitempty"`
	Output string `json:"output,omitempty"`
	// Format is the type that registers are read as, and Formats holds the exceptions by register name.
	Format  string            `json:"format,omitempty"`
	Formats map[string]string `json:"formats,omitempty"`
	// Wide widens the debugger, and Tall heightens the picture of the step.
	Wide bool `json:"wide,omitempty"`
	Tall bool `json:"tall,omitempty"`
}
