export type { Assembly, Name, Usage } from "./schema";
