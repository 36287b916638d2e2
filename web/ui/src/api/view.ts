/** How the page showed a document. What it omits is as the page starts. */
export interface View {
  pane?: "compare" | "debugger";
  tab?: string;
  output?: string;
  format?: string;
  /** The exceptions to `format`, by register name. */
  formats?: Record<string, string>;
  wide?: boolean;
  tall?: boolean;
}
