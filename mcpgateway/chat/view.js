// The view's state: what is shown, the way back, and the controls that ask for something else.
/* global content, host, requests */
"use strict";

(() => {
  /** Each tool's heading, and the ranges that it offers. @type {Record<string, [string, number[]]>} */
  const TOOLS = {
    get_metric_chart: ["Daily metrics", [7, 30, 90, 365]],
    get_training_load_chart: ["Training load", [30, 90, 180, 365]],
    get_best_effort_chart: ["Best efforts", [30, 90, 180, 365]],
    get_night: ["Night", []],
    get_roster: ["", [1, 7, 28]],
  };
  const DAYS = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });

  /** @param {string} id */
  const part = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
  /** @type {Shown} */
  let shown = {};
  /** @type {Shown[]} */
  const trail = [];
  /** @type {Payload["athletes"]} */
  let athletes = [];
  /** @type {Arguments | undefined} */
  let input;
  let hasCalled = false;
  /** What the server took the words for metrics to mean, since an error does not say. @type {Map<string, string[]>} */
  const keysOf = new Map();

  /** @param {Period} period */
  const written = ({ start, end }) => DAYS.formatRange(new Date(start), new Date(end));
  /** @param {string} one @param {string | undefined} other */
  const earlier = (one, other) => (other && other < one ? other : one);
  /** With no name, the latest of anyone's. @param {string | undefined} name */
  const todayOf = (name) => athletes.filter((each) => !name || each.name === name).map((each) => each.today).sort().at(-1);

  /** @param {Reply} reply @param {Arguments | undefined} asked @param {string | undefined} tool @returns {Shown} */
  function placed(reply, asked, tool) {
    if (reply.answer) return { ...reply, question: requests.pinned(asked, reply.answer) };
    const athlete = reply.payload?.athlete;
    tool = reply.payload?.tool ?? tool;
    return { ...reply, question: tool && asked ? { tool, arguments: { ...asked, ...(athlete && { athlete }) } } : undefined };
  }

  /** @param {Question} question @returns {Promise<Shown>} */
  async function ask(question) {
    hasCalled = true;
    const reply = await host.call(question).then(requests.read, (error) => ({ problem: `The call failed: ${error.message}`, isUnanswered: true }));
    return placed(reply, question.arguments, question.tool);
  }

  /** Another athlete's device may measure HRV or the pulse another way. @param {Question} question @param {Shown} first */
  async function asTheyMeasure(question, first) {
    const asked = question.arguments.metrics;
    const alike = requests.withAlike(question, first.payload?.metrics ?? keysOf.get(String(asked)) ?? [asked].flat(), first);
    const second = alike && (await ask(alike));
    return second && requests.drawn(second).length > requests.drawn(first).length ? { ...second, wanted: asked } : first;
  }

  /** Nothing of the last answer stays meanwhile, and a reply counts only while its question is the one shown. @param {Question} question @param {unknown} [wanted] */
  async function visit(question, wanted) {
    const waiting = { question, wanted, isLoading: true }, isAnother = question.arguments.athlete !== shown.question?.arguments.athlete;
    show(waiting);
    let next = await ask(question);
    if (shown === waiting && isAnother && question.tool === "get_metric_chart" && !next.isUnanswered) next = await asTheyMeasure(question, next);
    if (shown !== waiting) return;
    show({ wanted, ...next });
    tellModel();
  }

  function tellModel() {
    if (shown.question) host.tellModel(`The view now shows ${shown.question.tool} with ${JSON.stringify(shown.question.arguments)}.`);
  }

  /** @param {Question} question */
  function open(question) {
    trail.push(shown);
    visit(question);
    part("back").focus();
  }

  /** @param {any} result */
  async function begin(result) {
    const first = placed(requests.read(result), input, host.toolName());
    if (first.problem || (first.answer && first.payload) || !first.question || !host.canCall()) return show(first);
    const waiting = { question: first.question, isLoading: true };
    show(waiting);
    const again = await ask(first.question);
    if (shown !== waiting) return;
    if (again.problem) return show({ ...first, problem: again.problem });
    // The roster's rows stay those that the assistant read, and only gain their trends.
    show(first.answer && first.question.tool === "get_roster" ? { ...first, payload: again.payload } : again);
  }

  /** @param {Shown} next */
  function show(next) {
    shown = next;
    athletes = next.payload?.athletes ?? athletes;
    const { answer, payload, problem, isLoading, question } = next;
    if (question && payload?.metrics) keysOf.set(String(question.arguments.metrics), payload.metrics);
    const view = part("view");
    view.style.minHeight = isLoading ? `${view.offsetHeight}px` : "";
    view.ariaBusy = String(Boolean(isLoading));
    showHeading();
    showControls();
    const unread = answer || payload?.chart ? "" : next.text || "The answer is empty.";
    part("status").textContent = isLoading ? "Loading…" : (problem ?? unread);
    part("status").classList.toggle("problem", Boolean(problem));
    part("retry").hidden = !(problem && question && hasCalled);
    content.draw(part("content"), next, host.canCall() ? open : undefined);
    part("notes").replaceChildren();
    for (const note of answer?.notes ?? (payload?.chart ? ["The notes on this answer did not arrive."] : [])) content.add(part("notes"), "li", "", note);
  }

  /** A roster's is that of most of its athletes, which can be a day before the one asked for. @returns {Period | undefined} */
  function periodShown() {
    const { question, answer } = shown, day = answer && !answer.athlete && requests.usualDay(answer);
    return answer?.period ?? (day ? requests.ending(day, 1) : question && requests.periodOf(question));
  }

  function showHeading() {
    const { question, answer, payload } = shown;
    const period = periodShown();
    const name = answer?.athlete ?? payload?.athlete ?? question?.arguments.athlete;
    const before = answer?.period_before && `against ${written(answer.period_before)}`;
    const sport = answer?.sport_type ?? question?.arguments.sport_type;
    const summed = answer?.totals_period && `totals are of ${written(answer.totals_period)}`;
    const what = question && TOOLS[question.tool]?.[0];
    part("title").textContent = name ?? (question?.tool === "get_roster" ? "Roster" : "Wearables");
    part("subtitle").textContent = [what, sport, period && written(period), before, summed].filter(Boolean).join(" · ");
    part("back").hidden = !trail.length;
  }

  function showControls() {
    const { question } = shown, period = periodShown(), name = question?.arguments.athlete;
    const isLive = host.canCall() && athletes.length > 0 && period;
    part("controls").hidden = !isLive;
    part("athlete").hidden = !isLive || !name || athletes.length < 2;
    if (!question || !isLive) return;
    part("athlete").replaceChildren(...athletes.map((each) => new Option(each.name, each.name)));
    part("athlete").value = name;
    const today = todayOf(name), date = part("date"), looksAhead = question.tool === "get_training_load_chart";
    if (date.value !== period.end) date.value = period.end;
    const last = looksAhead || period.end > (today ?? "") ? "" : (today ?? "");
    if (date.max !== last) date.max = last;
    date.ariaLabel = requests.length(period) > 1 ? "Last day" : "Date";
    part("later").disabled = Boolean(today && (requests.periodOf(question) ?? period).end >= today);
    const ranges = part("ranges"), offered = TOOLS[question.tool]?.[1] ?? [];
    // Buttons that stay keep the keyboard's focus.
    if (ranges.dataset.tool !== question.tool) {
      ranges.dataset.tool = question.tool;
      ranges.replaceChildren();
      for (const days of offered) content.add(ranges, "button", "", days === 1 ? "Day" : days === 365 ? "Year" : `${days} d`).onclick = () => lookBack(days);
    }
    const lived = requests.length({ start: period.start, end: earlier(period.end, today) });
    offered.forEach((days, at) => ranges.children[at].setAttribute("aria-pressed", String(days === lived)));
  }

  /** @param {(period: Period, today: string | undefined) => Period} move @param {string} [athlete] */
  function change(move, athlete) {
    const changes = shown.wanted ? { athlete, metrics: shown.wanted } : { athlete };
    const question = shown.question && (athlete ? requests.changed(shown.question, changes) : shown.question);
    const period = periodShown();
    if (question && period) visit(requests.over(question, move(period, todayOf(question.arguments.athlete))), athlete ? undefined : shown.wanted);
  }

  /** A projection stays in view. @param {number} days */
  function lookBack(days) {
    change(({ end }, today) => ({ start: requests.ending(earlier(end, today), days).start, end }));
  }

  /** @param {Period} period @param {string} end */
  const movedTo = (period, end) => requests.ending(end, requests.length(period));

  part("earlier").onclick = () => change((period) => movedTo(period, requests.shifted(period.start, -1)));
  part("later").onclick = () => change((period, today) => movedTo(period, earlier(requests.shifted(period.end, requests.length(period)), today)));
  part("date").onchange = () => part("date").validity.valid && change((period) => movedTo(period, part("date").value));
  part("athlete").onchange = () => {
    const wasToday = todayOf(shown.question?.arguments.athlete);
    // One athlete's today can be another's tomorrow.
    change((period, today) => {
      if (!wasToday || !today || period.end > wasToday) return period;
      return movedTo(period, period.end === wasToday ? today : earlier(period.end, today));
    }, part("athlete").value);
  };
  part("retry").onclick = () => shown.question && visit(shown.question, shown.wanted);
  part("back").onclick = () => {
    show(trail.pop() ?? shown);
    part("title").focus();
    tellModel();
  };

  /** Some hosts also announce the view's own calls, whose replies it has already. @param {(params: any) => void} listener */
  const untilOwnCall = (listener) => (/** @type {any} */ params) => hasCalled || listener(params);
  host
    .connect({
      "tool-input": untilOwnCall((params) => (input = params.arguments ?? {})),
      "tool-result": untilOwnCall(begin),
      "tool-cancelled": untilOwnCall(({ reason }) => show({ problem: `The call was cancelled${reason ? `: ${reason}` : "."}` })),
    })
    .catch((error) => show({ problem: `This host refused the view: ${error.message}` }));
})();
