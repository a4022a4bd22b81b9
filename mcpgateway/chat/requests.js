// Reads a tool's result, and words the calls that lead on from it. Dates are absolute, so an old chat keeps its range.
/* exported requests */
"use strict";

const requests = (() => {
  const DAY_MS = 86_400_000;
  const OF_TIME = ["days_back", "start_date", "end_date", "oldest", "newest", "date"];
  /** Devices measure one or the other. Each is charted under its own name. */
  const ALIKE = [["avg_hrv", "hrv_sdnn"], ["hrv_7d", "hrv_sdnn_7d"], ["lowest_hr", "resting_hr"]];

  /** @param {string} day @param {number} days */
  const shifted = (day, days) => new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);
  /** @param {Period} period */
  const length = ({ start, end }) => (Date.parse(end) - Date.parse(start)) / DAY_MS + 1;
  /** @param {string} end @param {number} days @returns {Period} */
  const ending = (end, days) => ({ start: shifted(end, 1 - days), end });
  /** @param {Arguments} given @param {string[]} names */
  const without = (given, names) => Object.fromEntries(Object.entries(given).filter(([name]) => !names.includes(name)));

  /** @param {Answer} table @returns {Answer[]} */
  const rows = (table) => table.rows.map((/** @type {unknown[]} */ row) => Object.fromEntries(row.map((cell, at) => [table.columns[at], cell])));

  /** Athletes in other zones can be a day apart. @param {Answer} roster @returns {string | undefined} */
  const usualDay = (roster) => rows(roster).map((row) => row.day).sort()[Math.floor(roster.rows.length / 2)];

  /** Hosts put a pointer to a file in place of a long text. @param {string} text @returns {Answer | undefined} */
  function parsed(text) {
    try {
      const answer = JSON.parse(text);
      return answer?.athlete || answer?.rows ? answer : undefined;
    } catch {
      return undefined;
    }
  }

  /** Blocks of a shape that MCP does not define are passed over. @param {any} result @returns {Reply} */
  function read(result) {
    /** @type {any[]} */
    const blocks = Array.isArray(result?.content) ? result.content : [];
    const text = blocks.find((block) => block?.type === "text")?.text ?? "";
    if (result?.isError) return { problem: text || "The call failed." };
    const image = blocks.find((block) => block?.mimeType === "image/png" && block.data);
    return { text, answer: parsed(text), payload: result?._meta?.["wearables/view"], picture: image && `data:image/png;base64,${image.data}` };
  }

  /** For hosts that do not say which tool was called. @param {Answer} answer */
  function toolOf(answer) {
    if (!answer.athlete) return "get_roster";
    if (answer.date) return "get_night";
    if (answer.kind) return "get_best_effort_chart";
    return answer.metrics ? "get_metric_chart" : "get_training_load_chart";
  }

  /** The call that gives this answer on any later day. @param {Arguments | undefined} asked @param {Answer} answer @returns {Question} */
  function pinned(asked, answer) {
    const tool = toolOf(answer), { athlete, period } = answer;
    const told = { metrics: answer.metrics && Object.keys(answer.metrics), kind: answer.kind, sport_type: answer.sport_type };
    const kept = without(asked ?? JSON.parse(JSON.stringify(told)), OF_TIME);
    if (tool === "get_night") return { tool, arguments: { athlete, date: answer.date } };
    if (tool !== "get_roster") return { tool, arguments: { ...kept, athlete, start_date: period.start, end_date: period.end } };
    // The roster gives each athlete their own today, which the latest of those days does again.
    const date = rows(answer).map((row) => row.day).sort().at(-1) ?? period?.end;
    if (!period) return { tool, arguments: { ...kept, date } };
    const isRolling = (answer.totals_period ?? period).days === period.days;
    return { tool, arguments: { ...kept, ...(isRolling ? { date, days_back: period.days } : { date: period.end, start_date: period.start }) } };
  }

  /** None until its dates are absolute. @param {Question} question @returns {Period | undefined} */
  function periodOf({ arguments: given }) {
    const end = given.end_date ?? given.date;
    if (![end, given.start_date ?? end].every((day) => /^\d{4}-\d\d-\d\d$/.test(day))) return undefined;
    return given.start_date ? { start: given.start_date, end } : ending(end, given.days_back ?? 1);
  }

  /** @param {Question} question @param {Period} period @returns {Question} */
  function over({ tool, arguments: given }, period) {
    const kept = without(given, [...OF_TIME, "offset"]), days = length(period);
    if (tool === "get_night") return { tool, arguments: { ...kept, date: period.end } };
    if (tool === "get_roster") return { tool, arguments: { ...(days > 1 && { ...kept, days_back: days }), date: period.end } };
    return { tool, arguments: { ...kept, start_date: period.start, end_date: period.end } };
  }

  /** @param {Question} question @param {Arguments} changes @returns {Question} */
  const changed = (question, changes) => ({ tool: question.tool, arguments: { ...question.arguments, ...changes } });

  /** @param {Reply} reply */
  const drawn = (reply) => Object.keys(reply.answer?.metrics ?? {});

  /** The same chart with the like of each metric that the reply lacks, if any has one. @param {Question} question @param {string[]} keys @param {Reply} reply */
  function withAlike(question, keys, reply) {
    const metrics = keys.map((key) => {
      const other = ALIKE.find((pair) => pair.includes(key))?.find((each) => !keys.includes(each));
      return other && !drawn(reply).includes(key) ? other : key;
    });
    return metrics.some((key) => !keys.includes(key)) ? changed(question, { metrics }) : undefined;
  }

  return { shifted, length, ending, rows, usualDay, read, pinned, periodOf, over, changed, drawn, withAlike };
})();
