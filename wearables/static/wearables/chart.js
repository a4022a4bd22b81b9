// Draws a chart that the server has described (wearables/charts/description.py), on pages and in the chat.
// It sets attributes and classes only, since the content policy allows no inline style.
"use strict";

/**
 * @typedef {(number | null)[]} Values
 * @typedef {[number, string]} Tick
 * @typedef {{kind: string, label: string, colour: string, values: Values,
 *   is_dashed?: boolean, projected_from?: number, breaks?: number[]}} Layer
 * @typedef {{title: string, unit: string, device: string, format: string, bottom: number, top: number,
 *   ticks: Tick[], layers: Layer[], band?: {label: string, low: Values, high: Values}}} Panel
 * @typedef {{kind: string, at: number, until: number, label: string}} Mark
 * @typedef {{name: string, count: number, ticks: Tick[][], first_day?: string, labels?: string[], positions?: number[]}} Axis
 * @typedef {{title: string, axis: Axis, panels: Panel[], marks: Mark[], notes: string[]}} Chart
 * @typedef {{open?: (day: string) => void, openLabel?: string}} ChartOptions
 */

/** @type {(root: HTMLElement, chart: Chart, options?: ChartOptions) => void} */
const drawChart = (() => {
  const LEFT = 44, RIGHT = 10, STRIP = 18, FOOT = 22, TICK_GAP = 52, LEAST_DRAG = 8, FEWEST_POINTS = 4;
  const WEEKDAYS = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];
  /** @type {Record<string, string>} */
  const MARK_NAMES = { flag: "Flagged night", tag: "Tag", race: "Race", device: "Change of device" };
  /** Each has a shape of its own, so that none is told by colour alone. @type {Record<string, string>} */
  const SHAPES = { flag: "m0-5l5 9h-10z", race: "m0-6l6 6-6 6-6-6z", tag: "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0z" };

  /** @param {Element} parent @param {string} tag @param {string} [className] @param {string} [text] */
  function html(parent, tag, className = "", text = "") {
    const element = parent.appendChild(document.createElement(tag));
    if (className) element.className = className;
    element.textContent = text;
    return element;
  }

  /** @param {Element} parent @param {string} tag @param {Record<string, string | number>} attributes @param {string} [text] */
  function svg(parent, tag, attributes, text = "") {
    const element = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    element.textContent = text;
    return element;
  }

  /** @param {Element} parent @param {string} text @param {string} label @param {() => void} action */
  function button(parent, text, label, action) {
    const element = /** @type {HTMLButtonElement} */ (html(parent, "button", "chart-button", text));
    element.type = "button";
    if (label) element.setAttribute("aria-label", label);
    element.addEventListener("click", action);
    return element;
  }

  /** @param {number} value @param {number} low @param {number} high */
  const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
  /** @param {number} value */
  const two = (value) => String(value).padStart(2, "0");
  /** @param {number} value */
  const px = (value) => Math.round(value * 10) / 10;

  /** @param {Panel} panel @param {number} value */
  function written(panel, value) {
    if (panel.layers[0].kind === "stages") return panel.ticks.find((tick) => tick[0] === value)?.[1] ?? "";
    if (panel.format === "number") return String(value);
    const whole = panel.format === "clock" ? ((value % 1440) + 1440) % 1440 : value;
    const larger = Math.floor(whole / 60);
    return `${panel.format === "clock" ? two(larger) : larger}:${two(whole % 60)}`;
  }

  /** @param {Panel} panel @param {number | null} value */
  function withUnit(panel, value) {
    if (value === null) return "no data";
    // A rating's unit is its key, such as "1 low, 2 average, 3 high".
    const rating = panel.unit.split(", ").find((entry) => entry.startsWith(`${value} `) && entry !== panel.unit);
    if (rating) return rating.replace(/ (.*)/, " ($1)");
    return written(panel, value) + (panel.unit && !/^[/%]/.test(panel.unit) ? " " : "") + (/^-?\d/.test(panel.unit) ? `(${panel.unit})` : panel.unit);
  }

  /** The unbroken stretches of places from `first` to `last`. @param {Values} values @param {number} first @param {number} last @param {number[]} [breaks] */
  function runs(values, first, last, breaks = []) {
    /** @type {number[][]} */
    const found = [];
    for (let at = first; at <= last; at++) {
      if (values[at] === null) continue;
      if (at === first || values[at - 1] === null || breaks.includes(at)) found.push([]);
      found[found.length - 1].push(at);
    }
    return found;
  }

  class View {
    /** @param {HTMLElement} root @param {Chart} chart @param {ChartOptions} options */
    constructor(root, chart, options) {
      this.chart = chart;
      this.options = options;
      this.first = 0;
      this.last = chart.axis.count - 1;
      this.width = 0;
      this.cursor = this.restingPlace();
      /** @type {{from: number, to: number} | null} */
      this.press = null;
      /** @type {{x: (at: number) => number, y: (value: number) => number, height: number}[]} */
      this.scales = [];

      root.replaceChildren();
      const frame = html(root, "div", "chart");
      const head = html(frame, "div", "chart-head");
      const said = html(head, "div", "chart-said");
      this.when = html(said, "strong", "chart-when");
      this.marked = html(said, "span", chart.marks.length ? "chart-marked roomy" : "chart-marked");
      const tools = html(head, "div", "chart-tools");
      if (options.open && chart.axis.first_day) button(tools, options.openLabel ?? "Open", "", () => this.open());
      button(tools, "+", "Zoom in", () => this.zoomBy(0.5));
      this.wider = button(tools, "−", "Zoom out", () => this.zoomBy(2));
      this.whole = button(tools, "All", "Show the whole range", () => this.show(0, chart.axis.count - 1));

      this.plot = html(frame, "div", "chart-plot");
      this.plot.tabIndex = 0;
      this.plot.setAttribute("role", "application");
      this.plot.setAttribute("aria-roledescription", "chart");
      const titles = chart.panels.map((panel) => panel.title).join(", ");
      this.plot.setAttribute("aria-label", `${titles}: ${chart.title}. Arrow keys read off values, plus and minus zoom.`);
      this.parts = chart.panels.map((panel) => this.addPanel(panel));
      this.foot = svg(this.plot, "svg", { class: "chart-foot", height: FOOT + (chart.marks.some((mark) => SHAPES[mark.kind]) ? STRIP : 0), "aria-hidden": "true" });
      this.spoken = html(frame, "p", "chart-unseen");
      this.spoken.setAttribute("aria-live", "polite");
      this.addLegend(html(frame, "p", "chart-legend"));
      const details = /** @type {HTMLDetailsElement} */ (html(frame, "details", "chart-table"));
      html(details, "summary", "", "As a table");
      this.details = details;
      this.tableBox = html(details, "div");
      details.addEventListener("toggle", () => this.fillTable());
      this.listen();
      this.resize();
      new ResizeObserver(() => this.resize()).observe(this.plot);
    }

    /** The latest day that has happened and has a value, or else the first point that has the most values. */
    restingPlace() {
      const layers = this.chart.panels.flatMap((panel) => panel.layers);
      const places = layers.flatMap((layer) => runs(layer.values, 0, (layer.projected_from ?? layer.values.length) - 1).flat());
      if (!places.length) return 0;
      if (this.chart.axis.first_day) return places.reduce((one, other) => Math.max(one, other));
      const counts = layers[0].values.map((_, at) => layers.filter((layer) => layer.values[at] !== null).length);
      return counts.indexOf(Math.max(...counts));
    }

    /** @param {Panel} panel */
    addPanel(panel) {
      const section = html(this.plot, "div", "chart-panel");
      const head = html(section, "div", "chart-panel-head");
      const name = html(head, "span", "chart-name", panel.title);
      if (panel.device) html(name, "span", "chart-device", ` ${panel.device}`);
      const readings = html(head, "span", "chart-readings");
      const usual = html(readings, "span", "chart-usual");
      const values = panel.layers.map((layer) => {
        const reading = html(readings, "span", "chart-reading");
        if (panel.layers.length > 1 || !panel.title.startsWith(layer.label)) html(reading, "span", `chart-key ${layer.colour}`, layer.label);
        return html(reading, "b", "chart-value");
      });
      const canvas = svg(section, "svg", { "aria-hidden": "true" });
      return { panel, values, usual, canvas, overlay: canvas };
    }

    /** @param {HTMLElement} legend */
    addLegend(legend) {
      const { panels, marks, notes } = this.chart;
      /** @param {string} label @param {Record<string, string>} shape */
      const entry = (label, shape) => {
        const item = html(legend, "span");
        svg(svg(item, "svg", { width: 16, height: 14, "aria-hidden": "true" }), "path", shape);
        item.append(label);
      };
      const band = panels.find((panel) => panel.band)?.band;
      if (band) entry(band.label, { class: "band", d: "M1 2h14v10h-14z" });
      if (panels.some((panel) => panel.layers.some((layer) => layer.projected_from !== undefined))) entry("Projected", { class: "line grey dashed", d: "M0 7h16" });
      for (const kind of new Set(marks.map((mark) => mark.kind))) {
        const name = kind === "lap" ? marks[0].label.split(" ")[0] : MARK_NAMES[kind];
        if (name) entry(name, SHAPES[kind] ? { class: `mark ${kind}`, d: `M8 7${SHAPES[kind]}` } : { class: `rule ${kind}`, d: "M8 0v14" });
      }
      for (const note of notes) html(legend, "span", "", note);
    }

    resize() {
      if (this.plot.clientWidth === this.width) return;
      this.width = this.plot.clientWidth;
      this.draw();
    }

    /** @param {number} at */
    position(at) {
      return this.chart.axis.positions?.[at] ?? at;
    }

    /** Half a step is left free at either end, for a bar. @param {number} at */
    x(at) {
      const from = this.position(this.first), length = this.position(this.last) - from;
      const step = length / (this.last - this.first) || 1;
      return LEFT + ((this.position(at) - from + step / 2) / (length + step)) * (this.width - LEFT - RIGHT);
    }

    /** @param {number} pixel */
    placeAt(pixel) {
      let nearest = this.first;
      for (let at = this.first; at <= this.last; at++) {
        if (Math.abs(this.x(at) - pixel) < Math.abs(this.x(nearest) - pixel)) nearest = at;
      }
      return nearest;
    }

    /** The densest set whose labels have room, without any that would still touch its neighbour. */
    ticks() {
      const sets = this.chart.axis.ticks.map((set) => set.filter(([at]) => at >= this.first && at <= this.last));
      const room = (this.width - LEFT - RIGHT) / TICK_GAP;
      const chosen = sets.findLast((set) => set.length > 1 && set.length <= room) ?? sets.find((set) => set.length > 1) ?? sets.at(-1) ?? [];
      let taken = -Infinity;
      return chosen.filter(([at]) => this.x(at) - taken >= TICK_GAP * 0.8 && (taken = this.x(at)));
    }

    draw() {
      if (!this.width) return;
      const ticks = this.ticks(), isNarrow = this.width < 480;
      const height = this.parts.length === 1 ? (isNarrow ? 180 : 230) : isNarrow ? 96 : 116;
      this.scales = this.parts.map((part) => {
        const { panel, canvas } = part;
        /** @param {number} value */
        const y = (value) => px(4 + ((panel.top - value) / (panel.top - panel.bottom)) * (height - 8));
        const scale = { x: (/** @type {number} */ at) => px(this.x(at)), y, height };
        canvas.replaceChildren();
        canvas.setAttribute("height", String(height));
        for (const [value, label] of panel.ticks) {
          svg(canvas, "path", { class: value === 0 && panel.bottom < -1 ? "grid zero" : "grid", d: `M${LEFT} ${y(value)}H${this.width - RIGHT}` });
          svg(canvas, "text", { x: LEFT - 6, y: clamp(y(value) + 4, 10, height - 1), "text-anchor": "end" }, label);
        }
        if (panel.band) this.drawBand(canvas, panel.band, scale);
        for (const mark of this.marksInView().filter((each) => each.kind !== "tag" && each.kind !== "flag" && each.at >= this.first)) {
          svg(canvas, "path", { class: `rule ${mark.kind}`, d: `M${scale.x(mark.at)} 0v${height}` });
        }
        for (const layer of [...panel.layers].reverse()) this.drawLayer(canvas, layer, scale);
        part.overlay = svg(canvas, "g", {});
        return scale;
      });
      this.drawFoot(ticks);
      this.wider.disabled = this.whole.disabled = this.last - this.first === this.chart.axis.count - 1;
      this.readOff();
      this.fillTable();
    }

    marksInView() {
      return this.chart.marks.filter((mark) => mark.until >= this.first && mark.at <= this.last);
    }

    /** @param {Element} canvas @param {{low: Values, high: Values}} band @param {View["scales"][0]} scale */
    drawBand(canvas, { low, high }, { x, y }) {
      const half = (this.width - LEFT - RIGHT) / (this.last - this.first + 1) / 2;
      const outlines = runs(low, this.first, this.last).map((run) => {
        // Out to the edges of its first and last day, so that a single day has a band too.
        const end = run[run.length - 1], edges = [[run[0], -half], ...run.map((at) => [at, 0]), [end, half]];
        const [upper, lower] = [high, low].map((side) => edges.map(([at, shift]) => `${px(x(at) + shift)} ${y(side[at] ?? 0)}`));
        return `M${[...upper, ...lower.reverse()].join("L")}z`;
      });
      svg(canvas, "path", { class: "band", d: outlines.join("") });
    }

    /** @param {Element} canvas @param {Layer} layer @param {View["scales"][0]} scale */
    drawLayer(canvas, layer, { x, y }) {
      const { values, kind, colour } = layer;
      const step = (this.width - LEFT - RIGHT) / (this.last - this.first + 1);
      const ahead = layer.projected_from ?? Infinity;
      /** @param {number} at */
      const point = (at) => `${x(at)} ${y(values[at] ?? 0)}`;
      const lived = runs(values, this.first, Math.min(this.last, ahead - 1), layer.breaks);
      const projected = runs(values, Math.max(this.first, ahead - Number(kind === "line")), this.last);
      if (kind === "stages") {
        for (const level of new Set(lived.flat().map((at) => values[at] ?? 0))) {
          const blocks = runs(values.map((value) => (value === level ? value : null)), this.first, this.last);
          const top = y(level + 0.42), tall = y(level - 0.42) - top;
          for (const run of blocks) svg(canvas, "rect", { class: `stage level-${level}`, x: px(x(run[0]) - step / 2), y: top, width: px(step * run.length), height: px(tall), rx: 2 });
        }
      } else if (kind === "bars") {
        const wide = px(step > 4 ? Math.min(step * 0.7, 28) : step);
        /** @param {number[][]} parts */
        const bars = (parts) => parts.flat().map((at) => `M${px(x(at) - wide / 2)} ${y(0)}V${y(values[at] ?? 0)}h${wide}V${y(0)}z`).join("");
        svg(canvas, "path", { class: `bars ${colour}`, d: bars(lived) });
        svg(canvas, "path", { class: `bars ${colour} ahead`, d: bars(projected) });
      } else {
        /** @param {number[][]} parts */
        const lines = (parts) => parts.map((run) => `M${run.map(point).join("L")}`).join("");
        if (kind === "line") {
          svg(canvas, "path", { class: `line ${colour}${layer.is_dashed ? " dashed" : ""}${step < 2 ? " fine" : ""}`, d: lines(lived) });
          svg(canvas, "path", { class: `line ${colour} dashed`, d: lines(projected) });
        }
        // Without a dot, a day between two gaps would not show at all.
        const dotted = [...lived, ...(kind === "dots" ? projected : [])].filter((run) => kind === "dots" || run.length === 1 || step > 14).flat();
        svg(canvas, "path", { class: `dots ${colour}${kind === "line" && step < 4 ? " fine" : ""}`, d: dotted.map((at) => `M${point(at)}h0`).join("") });
      }
    }

    /** @param {Tick[]} ticks */
    drawFoot(ticks) {
      const height = Number(this.foot.getAttribute("height"));
      this.foot.replaceChildren();
      for (const kind of ["tag", "flag", "race"]) {
        for (const mark of this.marksInView().filter((each) => each.kind === kind)) {
          const from = px(this.x(Math.max(mark.at, this.first))), to = px(this.x(Math.min(mark.until, this.last)));
          if (to > from) svg(this.foot, "path", { class: "span", d: `M${from} ${STRIP / 2}H${to}` });
          svg(this.foot, "path", { class: `mark ${kind}`, d: `M${from} ${STRIP / 2}${SHAPES[kind]}` });
        }
      }
      for (const [at, label] of ticks) {
        const x = px(this.x(at));
        svg(this.foot, "path", { class: "tick", d: `M${x} ${height - FOOT}v4` });
        svg(this.foot, "text", { x: Math.min(x, this.width - 3.4 * label.length), y: height - 5, "text-anchor": "middle" }, label);
      }
    }

    /** @param {number} at */
    day(at) {
      return new Date(Date.parse(this.chart.axis.first_day ?? "") + at * 86_400_000);
    }

    /** @param {number} at */
    label(at) {
      return this.chart.axis.labels?.[at] ?? `${WEEKDAYS[this.day(at).getUTCDay()]} ${this.day(at).toISOString().slice(0, 10)}`;
    }

    /** @param {number} at */
    marksAt(at) {
      return this.chart.marks.filter((mark) => mark.at <= at && at <= mark.until).map((mark) => mark.label).join(" · ");
    }

    /** @param {Panel} panel @param {number} at */
    usualAt(panel, at) {
      const low = panel.band?.low[at] ?? null, high = panel.band?.high[at] ?? null;
      return low === null || high === null ? "" : `${written(panel, low)} to ${written(panel, high)}`;
    }

    /** @param {Panel} panel @param {Layer} layer @param {number} at */
    reading(panel, layer, at) {
      const value = layer.values[at];
      return withUnit(panel, value) + (value !== null && at >= (layer.projected_from ?? Infinity) ? ", projected" : "");
    }

    readOff() {
      const at = this.cursor;
      this.when.textContent = this.label(at);
      const isAhead = this.chart.panels.some((panel) => panel.layers.some((layer) => at >= (layer.projected_from ?? Infinity)));
      this.marked.textContent = this.marked.title = [isAhead && "Projected", this.marksAt(at)].filter(Boolean).join(" · ");
      this.parts.forEach(({ panel, values, usual, overlay }, index) => {
        const { x, y, height } = this.scales[index];
        usual.textContent = this.usualAt(panel, at) && `usual ${this.usualAt(panel, at)}`;
        overlay.replaceChildren();
        if (this.press && Math.abs(this.press.to - this.press.from) > LEAST_DRAG) {
          const { from, to } = this.press;
          svg(overlay, "rect", { class: "chosen", x: Math.min(from, to), width: Math.abs(to - from), height });
        }
        svg(overlay, "path", { class: "cursor", d: `M${x(at)} 0v${height}` });
        panel.layers.forEach((layer, place) => {
          const value = layer.values[at];
          values[place].textContent = withUnit(panel, value);
          values[place].classList.toggle("none", value === null);
          /** @type {HTMLElement} */ (values[place].parentElement).hidden = value === null && layer.kind === "dots" && place > 0;
          if (value !== null && layer.kind !== "stages") svg(overlay, "circle", { class: `point ${layer.colour}`, cx: x(at), cy: y(value), r: 4 });
        });
      });
    }

    /** Screen readers hear only what the keys choose, since a pointer would flood them. */
    speak() {
      const at = this.cursor;
      const readings = this.chart.panels.flatMap((panel) => panel.layers.map((layer) => `${layer.label} ${this.reading(panel, layer, at)}`));
      this.spoken.textContent = [this.label(at), ...readings, this.marksAt(at)].filter(Boolean).join(". ");
    }

    /** Of the points in view, and only while it is open. */
    fillTable() {
      this.tableBox.replaceChildren();
      if (!this.details.open) return;
      const { panels, axis, marks, title } = this.chart;
      this.tableBox.tabIndex = 0;
      const table = html(this.tableBox, "table");
      html(table, "caption", "chart-unseen", title);
      const names = panels.flatMap((panel) => [...panel.layers.map((layer) => layer.label), ...(panel.band ? [panel.band.label] : [])]);
      const head = html(html(table, "thead"), "tr"), body = html(table, "tbody");
      for (const name of [axis.name, ...names, ...(marks.length ? ["Marks"] : [])]) html(head, "th", "", name).setAttribute("scope", "col");
      for (let at = this.first; at <= this.last; at++) {
        const row = html(body, "tr");
        html(row, "th", "", this.label(at)).setAttribute("scope", "row");
        const cells = panels.flatMap((panel) => [...panel.layers.map((layer) => this.reading(panel, layer, at)), ...(panel.band ? [this.usualAt(panel, at)] : [])]);
        for (const cell of [...cells, ...(marks.length ? [this.marksAt(at)] : [])]) html(row, "td", "", cell);
      }
    }

    /** @param {number} first @param {number} last */
    show(first, last) {
      const end = this.chart.axis.count - 1, length = clamp(last - first, Math.min(FEWEST_POINTS - 1, end), end);
      this.first = clamp(first, 0, end - length);
      this.last = this.first + length;
      this.cursor = clamp(this.cursor, this.first, this.last);
      this.draw();
    }

    /** Around the cursor. @param {number} factor */
    zoomBy(factor) {
      const length = Math.round((this.last - this.first) * factor);
      const first = this.cursor - Math.round(length / 2);
      this.show(first, first + length);
    }

    /** The view follows it past either edge. @param {number} at */
    moveTo(at) {
      this.cursor = clamp(at, 0, this.chart.axis.count - 1);
      const shift = this.cursor - clamp(this.cursor, this.first, this.last);
      if (shift) this.show(this.first + shift, this.last + shift);
      else this.readOff();
    }

    open() {
      if (this.chart.axis.first_day) this.options.open?.(this.day(this.cursor).toISOString().slice(0, 10));
    }

    /** @param {KeyboardEvent} event */
    onKey(event) {
      /** @type {Record<string, () => void>} */
      const actions = {
        ArrowLeft: () => this.moveTo(this.cursor - 1),
        ArrowRight: () => this.moveTo(this.cursor + 1),
        PageUp: () => this.moveTo(this.cursor - 7),
        PageDown: () => this.moveTo(this.cursor + 7),
        Home: () => this.moveTo(this.first),
        End: () => this.moveTo(this.last),
        "+": () => this.zoomBy(0.5),
        "=": () => this.zoomBy(0.5),
        "-": () => this.zoomBy(2),
        Escape: () => this.show(0, this.chart.axis.count - 1),
        Enter: () => this.open(),
      };
      if (event.ctrlKey || event.metaKey || event.altKey || !actions[event.key]) return;
      event.preventDefault();
      actions[event.key]();
      this.speak();
    }

    /** A mouse drags to zoom and clicks to open. A finger slides to read, and taps a second time to open. */
    listen() {
      const { plot } = this;
      /** @param {PointerEvent} event */
      const pixel = (event) => clamp(event.clientX - plot.getBoundingClientRect().left, LEFT, this.width - RIGHT);
      /** @type {{pixel: number, wasChosen: boolean} | null} */
      let tap = null;
      let lastTapped = -Infinity;
      plot.addEventListener("keydown", (event) => this.onKey(event));
      plot.addEventListener("pointerdown", (event) => {
        if (event.button !== 0 || !event.isPrimary) return;
        const isTouch = event.pointerType === "touch", from = pixel(event);
        // Where points are too fine to hit twice, the same spot will do.
        const isFine = (this.width - LEFT - RIGHT) / (this.last - this.first + 1) < LEAST_DRAG / 2;
        const isAgain = isFine ? Math.abs(from - lastTapped) <= LEAST_DRAG / 2 : lastTapped >= 0 && this.placeAt(from) === this.cursor;
        tap = { pixel: from, wasChosen: !isTouch || isAgain };
        if (!isTouch) {
          this.press = { from, to: from };
          plot.setPointerCapture(event.pointerId);
        }
        if (!(isTouch && tap.wasChosen)) this.moveTo(this.placeAt(from));
      });
      plot.addEventListener("pointermove", (event) => {
        if (tap && Math.abs(pixel(event) - tap.pixel) > LEAST_DRAG) tap = null;
        if (this.press) this.press.to = pixel(event);
        if (!(tap && event.pointerType === "touch")) this.moveTo(this.placeAt(pixel(event)));
      });
      plot.addEventListener("pointerup", (event) => {
        const { press } = this;
        this.press = null;
        lastTapped = pixel(event);
        if (tap?.wasChosen) this.open();
        else if (press && Math.abs(press.to - press.from) > LEAST_DRAG) this.show(this.placeAt(Math.min(press.from, press.to)), this.placeAt(Math.max(press.from, press.to)));
        else this.readOff();
        tap = null;
      });
      plot.addEventListener("pointercancel", () => {
        this.press = tap = null;
        this.readOff();
      });
    }
  }

  return (root, chart, options = {}) => void new View(root, chart, options);
})();

// On a page, an element names the json_script that holds its chart, and where a day leads.
for (const root of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-chart]"))) {
  const { chart = "", opens, openLabel } = root.dataset;
  const open = opens ? (/** @type {string} */ day) => location.assign(opens.replace("DAY", day)) : undefined;
  drawChart(root, JSON.parse(document.getElementById(chart)?.textContent ?? ""), { open, openLabel });
}
