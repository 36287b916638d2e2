/** How the page showed a document. What it omits is as the page starts. */
export interface View {
  pane?: "compare" | "debugger";
  tab?: string;
  output?: string;
  format?: string;
  /** The exceptions to `format`, by register name. */
  formats?: Record<string, string>;
  memory?: MemoryView;
  wide?: boolean;
  tall?: boolean;
}

export interface MemoryView {
  region?: string;
  /** Set where the view does not follow each step's accesses. */
  pinned?: boolean;
  layouts?: Record<string, MemoryLayout>;
}

/** How the user has chosen to draw a region. */
export interface MemoryLayout {
  type?: string;
  columns?: number;
  heat?: boolean;
}
