// What is fetched once a source has a main.

export { LaunchBar, LaunchSummary } from "./LaunchParts";
export { ProgramOffer } from "./ProgramOffer";
export { ProgramPane } from "./ProgramPane";
