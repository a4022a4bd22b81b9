// JSON-RPC with the host, as MCP Apps defines it: the handshake, the theme, the size and calls of tools.
/* exported host */
"use strict";

const host = (() => {
  const PATIENCE_MS = 60_000, METHOD_NOT_FOUND = -32601;
  const root = document.documentElement;
  /** @type {Map<number, (message: any) => void>} */
  const awaited = new Map();
  /** @type {Record<string, any>} */
  const context = {};
  /** @type {Record<string, any>} */
  let capabilities = {};
  let lastId = 0;

  /** @param {object} message */
  const send = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");

  /** @param {string} method @param {object} params @returns {Promise<any>} */
  function request(method, params) {
    return new Promise((resolve, reject) => {
      awaited.set(++lastId, ({ result, error }) => (error ? reject(new Error(error.message)) : resolve(result)));
      send({ id: lastId, method, params });
    });
  }

  /** @param {Record<string, any>} changed */
  function adopt(changed) {
    Object.assign(context, changed);
    root.dataset.theme = context.theme ?? "";
    for (const [name, value] of Object.entries(context.styles?.variables ?? {})) root.style.setProperty(name, value);
    for (const [side, pixels] of Object.entries(context.safeAreaInsets ?? {})) root.style.setProperty(`--inset-${side}`, `${pixels}px`);
  }

  /** Some hosts measure the document instead of listening. */
  function reportHeight() {
    const height = Math.ceil(document.body.getBoundingClientRect().height);
    root.style.height = `${height}px`;
    if (context.containerDimensions?.height === undefined) send({ method: "ui/notifications/size-changed", params: { height } });
  }

  /** @param {Record<string, (params: any) => void>} listeners By the last part of a notification's name. */
  async function connect(listeners) {
    const heard = new Map(Object.entries({ ...listeners, "host-context-changed": adopt }));
    addEventListener("message", ({ source, data }) => {
      if (source !== parent || data?.jsonrpc !== "2.0") return;
      const { id, method, params } = data;
      if (!method) {
        awaited.get(id)?.(data);
        awaited.delete(id);
      } else if (id === undefined) heard.get(method.replace("ui/notifications/", ""))?.(params ?? {});
      else if (method === "ping" || method === "ui/resource-teardown") send({ id, result: {} });
      else send({ id, error: { code: METHOD_NOT_FOUND, message: "Method not found" } });
    });
    const appInfo = { name: "wearables-mcp", version: "1" };
    const reply = await request("ui/initialize", { appInfo, appCapabilities: {}, protocolVersion: "2026-01-26" });
    capabilities = reply.hostCapabilities ?? {};
    adopt(reply.hostContext ?? {});
    send({ method: "ui/notifications/initialized", params: {} });
    new ResizeObserver(reportHeight).observe(document.body);
    reportHeight();
  }

  return {
    connect,
    /** @returns {string | undefined} */
    toolName: () => context.toolInfo?.tool?.name,
    canCall: () => Boolean(capabilities.serverTools),
    /** @param {Question} question @returns {Promise<any>} */
    call: (question) =>
      new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error("No answer came within a minute.")), PATIENCE_MS);
        request("tools/call", { name: question.tool, arguments: question.arguments }).then(resolve, reject);
      }),
    /** Silently, for the next turn. A host that declines loses nothing that the view shows. @param {string} text */
    tellModel(text) {
      if (capabilities.updateModelContext) request("ui/update-model-context", { content: [{ type: "text", text }] }).catch(() => {});
    },
  };
})();
