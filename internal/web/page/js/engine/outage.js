/** The engine is out of reach for now. The same request may succeed later. */
export class Outage extends Error {}
