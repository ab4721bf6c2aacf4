// The shapes that the engine sends. Their fields are explained in docs/reference/calculator-api.md.

/**
 * @typedef {{name: string, files?: Record<string, string>, text?: string, reading?: object}} Source
 * @typedef {Source & {label: string, help: string}} Entry
 * @typedef {{engine: 'server' | 'wasm', watch: boolean, max_upload: number, models: Entry[], keywords: string[], opens?: Record<string, string>}} Catalog
 * @typedef {{op: string} & Record<string, unknown>} Request
 *
 * @typedef {{file: string, in_model: boolean, line: number, start: number, end: number}} Place
 * @typedef {{title: string, edits: {start: number, end: number, text: string}[]}} Fix
 * @typedef {{message: string, hint?: string, notes?: string[], place?: Place, fixes?: Fix[]}} Problem
 * @typedef {{problems: Problem[], too_large?: boolean, limit?: string, methods?: string[], input?: string, undecodable?: boolean, passing?: boolean}} Failure
 */

/**
 * @template T
 * @typedef {{result: T, failure?: undefined} | {result?: undefined, failure: Failure}} Reply
 */

/**
 * @typedef {object} Input
 * @property {string} name
 * @property {string} label
 * @property {string} help
 * @property {string} group
 * @property {boolean} folded
 * @property {'range' | 'switch' | 'choice' | 'number' | 'text'} control
 * @property {boolean} percent
 * @property {boolean} whole
 * @property {string} [min]
 * @property {string} [max]
 * @property {string} [step]
 * @property {string[]} [choices]
 * @property {string[]} follows
 */

/**
 * @typedef {object} Result
 * @property {string} name
 * @property {string} label
 * @property {string} help
 * @property {boolean} random
 * @property {string} measure
 * @property {boolean} percent
 * @property {string[]} inputs
 * @property {string[]} processes
 * @property {boolean} asked
 */

/** @typedef {Result & {process: string, parameters: string[]}} Planned */

/**
 * @typedef {object} Description
 * @property {string} label
 * @property {string} help
 * @property {string} text
 * @property {Input[]} inputs
 * @property {Result[]} results
 * @property {Planned[]} plans
 * @property {string[]} tables
 * @property {{name: string, binary: boolean}[]} formats
 * @property {Record<string, string>} refused
 */

/**
 * @typedef {object} Figure
 * @property {string} text
 * @property {string} accuracy
 * @property {boolean} [average]
 * @property {string} [detail]
 * @property {string} [number]
 * @property {number} [margin]
 * @property {string[]} [notes]
 * @property {number[]} [shape]
 * @property {boolean} [deferred]
 * @property {Failure} [failure]
 */

/**
 * @typedef {{kind: string, name?: string, label?: string, formula?: string, working?: string, because?: string, value: string, accuracy?: string, steps?: Step[]}} Step
 * @typedef {{tag: string, attrs?: string[], text?: string, tip?: string, children?: Shape[]}} Shape
 * @typedef {{title: string, width: number, height: number, across?: number, nodes: Shape[], svg: string}} Picture
 * @typedef {{name: string, text: string}} Statistic
 * @typedef {{pictures: Record<string, Picture>, statistics: Statistic[], other?: Statistic[], accuracy: string}} Distribution
 * @typedef {{text: string, heads?: string, rows: number, columns: number, words?: boolean, ground?: string, ink?: string}} Cell
 * @typedef {{title: string, top: number, rows: Cell[][]}} Sheet
 * @typedef {{sheets?: Sheet[], file?: string, extension?: string, values?: Record<string, string>, notes: string[]}} Table
 */

/**
 * A part of the page. It is told to update whenever the state or an answer may have changed,
 * and to rest when it goes out of sight, so that it stops asking the engine.
 * @typedef {{element: HTMLElement, update: () => void, rest?: () => void}} Part
 */

/**
 * What the whole page shares.
 * @typedef {{state: import('./state.js').State, engine: import('./engine/engine.js').Engine, catalog: Catalog}} App
 */

export {};
