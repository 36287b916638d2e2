/** What some typed text means, or why it means nothing. */
export type Parsed<T> = { value: T; error?: undefined } | { value?: undefined; error: string };
