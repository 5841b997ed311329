// How a file was read, column by column, with a way to correct it. Styled by css/uploads.css.
/** @import {Column, Corrections, TableReport} from "../../../types/api.js" */
/** @import {Scene} from "../core/types.js" */
import { html, live, nothing } from "../../../vendor/draw.js";
import { count, number } from "../core/format.js";
import { control } from "./controls.js";
import { NO_CORRECTIONS, resetsOf } from "./drop-zone.js";

/** @typedef {Pick<Scene<unknown, {file: File | null, corrections: Corrections}>, "state" | "set">} FileScene */
/** @typedef {Omit<TableReport, "encoding"> & {encoding: string | null}} Report */

const KINDS = ["number", "category", "date", "ignored"];
const ENCODINGS = {
  auto: "As detected",
  cp1252: "Western European (Windows-1252)",
  cp1250: "Central European (Windows-1250)",
  cp1251: "Cyrillic (Windows-1251)",
  cp1253: "Greek (Windows-1253)",
  cp1254: "Turkish (Windows-1254)",
  cp1255: "Hebrew (Windows-1255)",
  cp1256: "Arabic (Windows-1256)",
  cp1257: "Baltic (Windows-1257)",
  gb18030: "Simplified Chinese (GB18030)",
  cp950: "Traditional Chinese (Windows-950)",
  cp932: "Japanese (Windows-932)",
  cp949: "Korean (Windows-949)",
  "mac-roman": "Western European (Mac)",
};
const CHOICES = {
  date_order: {
    title: "01/02/2024 is",
    enum: ["auto", "day_first", "month_first"],
    labels: { auto: "As detected", day_first: "1 February", month_first: "January 2" },
  },
  decimal_mark: {
    title: "Decimal mark",
    enum: ["auto", "point", "comma"],
    labels: { auto: "As detected", point: "1.5", comma: "1,5" },
  },
  encoding: { title: "Encoding", enum: Object.keys(ENCODINGS), labels: ENCODINGS },
};

/**
 * The choice of day or month first, of the decimal mark, or of the encoding.
 * @param {FileScene} scene
 * @param {keyof typeof CHOICES} name
 */
export const readingChoice = (scene, name) =>
  control(CHOICES[name], scene.state.corrections[name], (value) =>
    name === "encoding"
      ? reread(scene, name, value)
      : scene.set({ [`corrections.${name}`]: value }),
  );

/**
 * Another sheet or encoding brings other column names, so all that names a column is forgotten.
 * @type {(scene: FileScene, name: "encoding" | "sheet", value: string) => void}
 */
const reread = ({ state, set }, name, value) =>
  set({ ...resetsOf(state.file), corrections: { ...NO_CORRECTIONS, [name]: value } });

/**
 * The choices that may mend a file that was refused, and so has no report.
 * @param {FileScene} scene
 */
export function refusalChoices(scene) {
  const { file, corrections } = scene.state;
  /** @param {{target: HTMLInputElement}} event */
  const choose = ({ target }) => reread(scene, "sheet", target.value);
  const sheet = html`<label class="control"><span class="label">Sheet</span>
    <span class="inputs"><input type="text" placeholder="The fullest" .value=${corrections.sheet}
      @change=${choose}></span></label>`;
  return html`${readingChoice(scene, "date_order")} ${readingChoice(scene, "decimal_mark")}
    ${/\.xls.$/i.test(file?.name ?? "") ? sheet : readingChoice(scene, "encoding")}`;
}

/** @type {(scene: FileScene, report: Report) => unknown} */
function sheetChoice(scene, { sheet, sheets }) {
  if (sheets.length < 2) return nothing;
  const labels = Object.fromEntries(sheets.map((name) => [name, name]));
  return control({ title: "Sheet", enum: sheets, labels }, sheet, (name) =>
    reread(scene, "sheet", name),
  );
}

/**
 * Says whether a code such as −999 or a marker such as NA is a gap, with a button to reverse that.
 * @type {(text: string, column: string, isGap: boolean, meaning: string, flip: () => void) => unknown}
 */
function gapDecision(text, column, isGap, meaning, flip) {
  const action = isGap ? "Undo" : "Read as a gap";
  return html`<span class="code">${text} is read as ${isGap ? "a gap" : meaning}.
    <button aria-label="${action}: ${text} in ${column}" @click=${flip}>${action}</button></span>`;
}

/** @type {(scene: FileScene, column: Column) => unknown[]} */
function gapDecisions({ state, set }, { name, kind, markers, missing_code: code }) {
  const { keep_codes: kept, gap_markers: chosen } = state.corrections;
  const own = Object.hasOwn(chosen, name) ? chosen[name] : {};
  const decisions = markers.map(({ text, is_gap: isGap }) =>
    gapDecision(`“${text}”`, name, isGap, kind === "number" ? "zero" : "a category", () =>
      set({ "corrections.gap_markers": { ...chosen, [name]: { ...own, [text]: !isGap } } }),
    ),
  );
  if (code === null) return decisions;
  const isGap = !kept.includes(name);
  const others = kept.filter((each) => each !== name);
  const flip = () => set({ "corrections.keep_codes": isGap ? [...others, name] : others });
  return [...decisions, gapDecision(number(code, 9), name, isGap, "a value", flip)];
}

/** @type {(scene: FileScene, column: Column, rows: number, role?: string) => unknown} */
function row({ state, set }, column, rows, role) {
  const { name, gaps } = column;
  const { kinds } = state.corrections;
  const kind = Object.hasOwn(kinds, name) ? kinds[name] : column.kind;
  /** @param {{target: {value: Column["kind"]}}} event */
  const correct = ({ target }) => set({ "corrections.kinds": { ...kinds, [name]: target.value } });
  return html`<tr data-kind=${kind}>
    <th scope="row">${name}${role ? html` <mark>${role}</mark>` : nothing}
      <small>${column.examples.join(" · ")}</small></th>
    <td><select aria-label="Read ${name} as" @change=${correct}>${KINDS.map(
      (each) => html`<option value=${each} .selected=${live(each === kind)}>${each}</option>`,
    )}</select></td>
    <td class="gaps">${gaps ? count(gaps, "gap") : "no gaps"}
      <i style="--share: ${gaps / rows}"></i></td>
    <td class="why">${column.why} ${gapDecisions({ state, set }, column)}</td>
  </tr>`;
}

/** A table can have hundreds of columns, each a stop for the keyboard. @param {{target: Element}} event */
const skip = ({ target }) =>
  /** @type {HTMLElement | null} */ (target.parentElement?.lastElementChild)?.focus();

/**
 * Corrections go to the request's `corrections`.
 * @param {FileScene} scene
 * @param {Report} report
 * @param {Record<string, string>} [roles] A tag for some columns, such as `{SalePrice: "target"}`.
 */
export function columnTable(scene, report, roles = {}) {
  const { rows, columns, layout, notes } = report;
  const { corrections } = scene.state;
  const hasOrder = corrections.date_order !== "auto" || columns.some((each) => each.date_order);
  const hasMark =
    corrections.decimal_mark !== "auto" ||
    columns.some((each) => each.decimal_mark && each.ambiguous);
  /** @param {string} name */
  const roleOf = (name) => (Object.hasOwn(roles, name) ? roles[name] : undefined);
  return html`<section class="column-table" aria-label="How the table was read">
    <p><b>${count(rows, "row")}, ${count(columns.length, "column")}.</b> ${layout}.</p>
    ${notes.length ? html`<ul>${notes.map((note) => html`<li>${note}</li>`)}</ul>` : nothing}
    <div class="choices">
      ${sheetChoice(scene, report)}
      ${report.encoding ? readingChoice(scene, "encoding") : nothing}
      ${hasOrder ? readingChoice(scene, "date_order") : nothing}
      ${hasMark ? readingChoice(scene, "decimal_mark") : nothing}
    </div>
    <button class="pill on-focus" @click=${skip}>Skip the columns</button>
    <div class="scroller" tabindex="0" role="group" aria-label="Columns"><table>
      <thead><tr><th>Column</th><th>Read as</th><th>Gaps</th><th>Why</th></tr></thead>
      <tbody>${columns.map((column) => row(scene, column, rows, roleOf(column.name)))}</tbody>
    </table></div>
    <span tabindex="-1"></span>
  </section>`;
}
