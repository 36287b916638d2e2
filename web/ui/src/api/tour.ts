import type { Thread } from "./types";

export interface TourSummary {
  id: string;
  title: string;
  description: string;
  stopCount: number;
  keywords: string[];
  /** The ids of those that it visits. */
  examples: string[];
}

export interface Stop {
  example: string;
  step: number;
  thread: Thread;
  title: string;
  prompt: string;
}

export interface Tour extends TourSummary {
  stops: Stop[];
}
