package wire

import "ptxplay/internal/document"

// The types of a Request.
const (
	RequestStart = "start"
	RequestMove  = "move"
	RequestSeek  = "seek"
	RequestPause = "pause"
)

// Request is a client's message on the debug WebSocket.
type Request struct {
	ID       int64              `json:"id"`
	Type     string             `json:"type"`
	Document *document.Document `json:"document,omitempty"`
	Checks   bool               `json:"checks,omitempty"`
	Motion   string             `json:"motion,omitempty"`
	Step     int64              `json:"step,omitempty"`
}

// The types of a Reply.
const (
	ReplyState     = "state"
	ReplyError     = "error"
	ReplyCancelled = "cancelled"
)

// Reply is the server's answer to the Request with the same ID.
type Reply struct {
	ID          int64        `json:"id"`
	Type        string       `json:"type"`
	State       *State       `json:"state,omitempty"`
	Error       string       `json:"error,omitempty"`
	Diagnostics []Diagnostic `json:"diagnostics,omitempty"`
}

// The reasons that a State gives for having stopped.
const (
	StoppedAtStart = "start"
	StoppedAtStep  = "step"
	StoppedPaused  = "paused"
	StoppedAtEnd   = "end"
)

// State is one moment of a run, as one thread sees it.
type State struct {
	Step    int64  `json:"step"`
	Stopped string `json:"stopped"`
	Thread  Thread `json:"thread"`
	// PTXLine is the thread's next instruction, and Line the source line that it came from.
	PTXLine int `json:"ptxLine"`
	Line    int `json:"line"`
	// LastPTXLine is the instruction that the thread just ran.
	LastPTXLine int        `json:"lastPtxLine"`
	LastLine    int        `json:"lastLine"`
	Stack       []Frame    `json:"stack"`
	Registers   []Register `json:"registers"`
	// Result is null until the run ends.
	Result *Result `json:"result"`
}

// Frame is one call in progress.
type Frame struct {
	Function   string `json:"function"`
	SourceName string `json:"sourceName"`
	PTXLine    int    `json:"ptxLine"`
	Line       int    `json:"line"`
}

// Register is a register of the innermost frame. Hex and Text are empty until it is written.
type Register struct {
	Name     string `json:"name"`
	Declared string `json:"declared"`
	Value
	Written     bool `json:"written"`
	JustRead    bool `json:"justRead"`
	JustWritten bool `json:"justWritten"`
}
