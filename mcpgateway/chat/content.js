// What stands under the controls: a chart, a night or the roster. Names and comments are only ever set as text.
/* global drawChart, requests */
/* exported content */
"use strict";

const content = (() => {
  const CHART_DAYS = 90, TREND_WIDTH = 96, TREND_HEIGHT = 30, LEAST_TREND_MS = 20;
  const ABOVE_THE_NIGHT = ["total_h", "bedtime", "wake_time", "avg_hrv", "hrv_sdnn", "lowest_hr", "deep_h"];

  /** @param {Element} parent @param {string} tag @param {string} [className] @param {string} [text] */
  function add(parent, tag, className = "", text = "") {
    const element = parent.appendChild(document.createElement(tag));
    if (className) element.className = className;
    element.textContent = text;
    return element;
  }

  /** @param {Element} parent @param {string} tag @param {Record<string, string>} attributes */
  function shape(parent, tag, attributes) {
    const element = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  }

  /** @param {unknown} value */
  const isKnown = (value) => value !== null && value !== undefined;

  /** @param {Element} list @param {string} label @param {unknown} value @param {string} [unit] @param {string} [beside] */
  function figure(list, label, value, unit = "", beside = "") {
    if (!isKnown(value)) return;
    const item = add(list, "div");
    add(item, "dt", "", label);
    const said = add(item, "dd");
    add(said, "b", "", String(value));
    if (unit && typeof value === "number") said.append(` ${unit}`);
    if (beside) add(said, "small", "", ` ${beside}`);
  }

  /** Without the payload, a figure goes by its key. @param {string[]} keys @returns {Label[]} */
  const plainLabels = (keys) => keys.map((key) => ({ key, label: key.replaceAll("_", " "), unit: "" }));

  /** The main ones go before what `root` holds, and the rest after. @param {Element} root @param {Answer} answer @param {Label[] | undefined} labels */
  function totals(root, answer, labels) {
    const main = add(root, "dl", "totals"), list = add(root, "dl", "totals lesser");
    root.prepend(main);
    const keys = Object.keys(answer).filter((key) => typeof answer[key] === "number" || key === "bedtime" || key === "wake_time");
    const ordered = [...(labels ?? plainLabels(keys))].sort((one, other) => ABOVE_THE_NIGHT.indexOf(one.key) - ABOVE_THE_NIGHT.indexOf(other.key));
    for (const { key, label, unit } of ordered) figure(ABOVE_THE_NIGHT.includes(key) ? main : list, label, answer[key], unit);
    for (const nap of answer.naps ? requests.rows(answer.naps) : []) figure(list, `Nap at ${nap.from.slice(11)}`, nap.asleep_h, "h");
  }

  /** A gap is a gap, and a steady month is not stretched to look wild. @param {Element} parent @param {Trend | undefined} trend */
  function sparkline(parent, trend) {
    const values = trend?.hrv ?? [], known = values.filter((value) => value !== null);
    if (!known.length) return;
    const low = Math.min(...known), high = Math.max(...known), range = Math.max(high - low, LEAST_TREND_MS);
    /** @param {number} at */
    const point = (at) => `${(3 + (at * (TREND_WIDTH - 6)) / (values.length - 1)).toFixed(1)} ${(TREND_HEIGHT / 2 - (((values[at] ?? 0) - (low + high) / 2) / range) * (TREND_HEIGHT - 6)).toFixed(1)}`;
    const box = add(parent, "div", "trend");
    const label = `HRV in the ${values.length} nights to ${trend?.end}: ${low} to ${high} ms, last ${known.at(-1)}`;
    const picture = shape(box, "svg", { viewBox: `0 0 ${TREND_WIDTH} ${TREND_HEIGHT}`, role: "img", "aria-label": label });
    shape(picture, "path", { d: values.map((value, at) => (value === null ? "" : isKnown(values[at - 1]) ? `L${point(at)}` : `M${point(at)}h0`)).join("") });
    shape(picture, "path", { class: "last", d: `M${point(values.findLastIndex(isKnown))}h0` });
    add(box, "small", "", `HRV, ${values.length} nights`).setAttribute("aria-hidden", "true");
  }

  /** @param {Element} list @param {Answer} row */
  function dayFigures(list, row) {
    const night = row.night && row.night !== row.day ? ` on ${row.night}` : "";
    figure(list, `Sleep${night}`, row.total_h, "h");
    figure(list, `HRV${night}`, row.hrv_ms, "ms", isKnown(row.usual_hrv_ms) ? `usual ${row.usual_hrv_ms}` : "");
    figure(list, "7-night HRV", row.hrv_7d ?? row.hrv_sdnn_7d, "ms", row.hrv_7d_status);
    figure(list, "Form", row.form, "", isKnown(row.form_pct) ? `${row.form_pct}%` : "");
  }

  /** @param {Element} list @param {Answer} row @param {Label[] | undefined} labels */
  function periodFigures(list, row, labels) {
    for (const { key, label, unit } of labels ?? plainLabels(Object.keys(row).filter((key) => `${key}_before` in row))) {
      figure(list, label, row[key], unit, isKnown(row[`${key}_before`]) ? `was ${row[`${key}_before`]}` : "");
    }
    if (row.planned) figure(list, "Sessions done", `${row.done ?? 0} of ${row.planned}`, "", row.unknown ? `(${row.unknown} unknown)` : "");
    figure(list, "Flagged nights", row.flagged_nights);
  }

  /** Their nights, or their training where they have no nights. @param {Answer} row @param {Trend | undefined} trend @param {number} days @returns {Question} */
  function chartOf(row, trend, days) {
    const metrics = trend?.metrics ?? ["avg_hrv", "lowest_hr", "total_h"];
    const question = metrics.length
      ? { tool: "get_metric_chart", arguments: { athlete: row.athlete, metrics } }
      : { tool: "get_training_load_chart", arguments: { athlete: row.athlete } };
    return requests.over(question, requests.ending(row.day, Math.max(days, CHART_DAYS)));
  }

  /** @param {Element} root @param {Answer} answer @param {Shown} shown @param {((question: Question) => void) | undefined} open */
  function roster(root, answer, { payload, question }, open) {
    const list = add(root, "ul", "roster"), usualDay = answer.period?.end ?? requests.usualDay(answer);
    for (const row of requests.rows(answer)) {
      const item = add(list, "li"), head = add(item, "div", "who");
      const trend = payload?.trends?.find((each) => each.athlete === row.athlete);
      add(head, open ? "button" : "strong", "name", row.athlete).addEventListener("click", () => open?.(chartOf(row, trend, answer.period?.days ?? 0)));
      if (row.recovery) add(head, "span", "verdict", row.recovery.replaceAll("_", " ")).dataset.recovery = row.recovery;
      if (row.flag) add(head, "span", "flag", "▲ flagged");
      if (row.day !== usualDay) add(head, "small", "", `on ${row.day}`);
      sparkline(item, trend);
      if (row.reasons !== "none") add(item, "p", "reasons", row.reasons);
      const figures = add(item, "dl");
      if (answer.period) periodFigures(figures, row, payload?.labels);
      else dayFigures(figures, row);
      add(item, "p", "context", [row.context, row.caveats].filter(Boolean).join("; "));
    }
    if (open && question && answer.next_offset) {
      const more = add(root, "button", "more", `The other ${answer.matched - answer.next_offset} athletes`);
      more.addEventListener("click", () => open(requests.changed(question, { offset: answer.next_offset })));
    }
  }

  /** @param {HTMLElement} root @param {Shown} shown @param {((question: Question) => void) | undefined} open */
  function draw(root, shown, open) {
    const { answer, payload, picture, question } = shown;
    root.replaceChildren();
    if (answer && question?.tool === "get_roster") roster(root, answer, shown, open);
    if (payload?.chart) {
      const athlete = payload.athlete, today = payload.athletes.find((each) => each.name === athlete)?.today ?? "";
      /** A day to come has no night yet, so the latest stands in. @param {string} day */
      const night = (day) => open?.({ tool: "get_night", arguments: { athlete, date: day < today ? day : today } });
      drawChart(add(root, "div"), payload.chart, { open: payload.lacks_nights ? undefined : open && night, openLabel: "Night" });
      // A lone curve has no key, and it may be the previous period's.
      const { layers } = payload.chart.panels[0];
      if (payload.tool === "get_best_effort_chart" && layers.length === 1) root.prepend(add(root, "p", "context", `The curve is of ${layers[0].label}.`));
    } else if (picture) {
      Object.assign(add(root, "img"), { src: picture, alt: "The chart as a picture. Its key figures are in the answer." });
      if (payload) add(root, "p", "context", "Choose a shorter range to read values off the chart.");
    }
    if (answer && question?.tool === "get_night") totals(root, answer, payload?.labels);
  }

  return { add, draw };
})();
