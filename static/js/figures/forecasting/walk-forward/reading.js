// What each column of the user's file was taken for, and the means to change that.
/** @import {ColumnRole, Requests, Results} from "../../../../types/api.js" */
/** @import {Scene} from "../walk-forward.js" */
import { html, live, nothing } from "../../../../vendor/draw.js";
import { columnTable, readingChoice, refusalChoices } from "../../../kit/controls/column-table.js";
import { number } from "../../../kit/core/format.js";
import { same } from "../../../kit/core/state.js";
import { transport } from "../../../kit/transport/transport.js";

/** @typedef {Omit<Results["walk-forward-columns"], "question">} Columns */

/** @type {(keyof Requests["walk-forward-columns"] & keyof Scene["state"])[]} */
const FILE_FIELDS = ["file", "corrections", "roles", "values", "unit"];
const NAMES_SHOWN = 8;
const ROLES = {
  date: "Date",
  asset: "Asset’s name",
  prices: "Traded prices",
  returns: "Traded returns",
  characteristic: "Predictor",
  ignored: "Not used",
};

/** @type {(names: string[]) => string} */
function listed(names) {
  const more = names.length - NAMES_SHOWN;
  return names.slice(0, NAMES_SHOWN).join(", ") + (more > 0 ? ` and ${number(more)} more` : "");
}

/** @param {Scene} scene */
function summary({ result }) {
  if (!result.reading || !result.table) return nothing;
  const { values, unit, columns } = result.reading;
  /** @param {string} role */
  const having = (role) =>
    listed(Object.keys(columns).filter((name) => columns[name].role === role));
  const order = result.table.columns.find((each) => each.date_order)?.date_order;
  const dateOrder = order ? `written ${order.replace("_", " ")}, ` : "";
  const kind = unit ? `returns in ${unit === "percent" ? "percent" : "fractions"}` : values;
  const whose = having("asset") && ` of each ${having("asset")}`;
  const rows = [
    ["Dates", having("date"), `${dateOrder}${number(result.periods_per_year)} a year`],
    ["Assets", having(values), kind + whose],
    ["Predictors", having("characteristic") || "None", "besides past returns"],
  ];
  return html`<dl class="taken">${rows.map(
    ([term, names, note]) => html`<div><dt>${term}</dt><dd><b>${names}</b> ${note}</dd></div>`,
  )}
  </dl>`;
}

/** @type {(scene: Scene, described: Columns) => unknown} */
function roleChoices({ state, set }, { table, columns }) {
  const [chosen, decided] = [
    new Map(Object.entries(state.roles)),
    new Map(Object.entries(columns)),
  ];
  /** @param {{name: string}} column */
  const choice = ({ name }) => {
    const role = chosen.get(name) ?? decided.get(name)?.role;
    /** @param {{target: {value: ColumnRole["role"]}}} event */
    const choose = (event) => set({ roles: { ...state.roles, [name]: event.target.value } });
    return html`<li ?data-open=${!role}><b>${name}</b>
      <select aria-label="Role of ${name}" @change=${choose}>
        <option disabled hidden .selected=${live(!role)}>Choose…</option>
        ${Object.entries(ROLES).map(
          ([value, label]) =>
            html`<option value=${value} .selected=${live(value === role)}>${label}</option>`,
        )}
      </select>
      <small>${decided.get(name)?.why ?? "not decided"}</small></li>`;
  };
  return html`<ul class="roles" aria-label="Roles">${table.columns.map(choice)}</ul>`;
}

/** @type {(scene: Scene, more?: unknown) => unknown} */
const choices = ({ control, state, set }, more = nothing) => html`<div class="choices">
  ${control("values", { labels: { auto: "As detected" } })}
  ${control("unit", { labels: { auto: "As detected", fraction: "fractions" } })} ${more}
  ${
    Object.keys(state.roles).length
      ? html`<button class="link" @click=${() => set({ roles: {} })}>Undo my roles</button>`
      : nothing
  }
</div>`;

/** A refusal brings no list of columns, so that is asked for by itself. @param {Scene} scene */
function columnsOfRefused({ state, local, redraw }) {
  const body = Object.fromEntries(FILE_FIELDS.map((field) => [field, state[field]]));
  if (!same(local.refused?.body, body)) {
    const isSameFile = local.refused?.body.file === body.file;
    const refused = { body, reply: isSameFile ? local.refused.reply : undefined };
    local.refused = refused;
    transport.run("walk-forward-columns", body).then(
      (reply) => {
        refused.reply = reply;
        redraw();
      },
      () => {}, // The file cannot be read at all, and the figure's own message says why.
    );
  }
  return local.refused.reply;
}

/** The reply that describes the file's columns, if one does. @type {(scene: Scene) => Columns | undefined} */
function described(scene) {
  const { result, shown, state, local, problem } = scene;
  const accepted = shown.file === state.file && { table: result.table, ...result.reading };
  if (problem) return columnsOfRefused(scene) ?? accepted;
  return accepted || (local.refused?.body.file === state.file && local.refused.reply);
}

/** @param {Scene} scene */
export function reading(scene) {
  const { result, shown, state, problem } = scene;
  if (!state.file) return nothing;
  const reply = described(scene);
  if (!reply) return problem ? choices(scene, refusalChoices(scene)) : nothing;
  const isAccepted = !problem && shown.file === state.file;
  const notes = [...reply.table.notes, ...(isAccepted ? (result.reading?.notes ?? []) : [])];
  const isAsked = reply.table.columns.some((each) => each.ambiguous && each.date_order);
  return html`<div class="reading">
    ${isAccepted ? summary(scene) : nothing}
    ${notes.length ? html`<p>${scene.labeled(notes.join(" "))}</p>` : nothing}
    <details ?open=${scene.local.refused?.body.file === state.file}>
      <summary>Roles: change what the columns are used for</summary>
      ${roleChoices(scene, reply)}
      ${choices(scene, isAsked ? readingChoice(scene, "date_order") : nothing)}
    </details>
    <details><summary>Check how the cells were read</summary>
      ${columnTable(scene, { ...reply.table, notes: [] })}
    </details>
  </div>`;
}
