// What the debugger shows of a moment. A mask of lanes has bit n set for lane n.

import type { Span, Texel } from "./schema";

export type * from "./schema";
export type { Cell as MatrixCell, ViewSurface as SurfaceExtent } from "./schema";

export type Space = Span["space"];

/** x in bytes, y, and z or the layer. */
export type Place = Texel["asked"];
