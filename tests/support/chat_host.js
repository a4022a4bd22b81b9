// A chat host made of the official code. The test decides when each of the view's calls is answered, and how.
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

window.start = async ({ url, capabilities, hostContext }) => {
  document.querySelector("iframe")?.remove();
  await window.bridge?.close();
  const frame = document.createElement("iframe");
  frame.sandbox = "allow-scripts";
  frame.style = "display: block; width: 100%; height: 0; border: 0";
  document.body.append(frame);
  const bridge = new AppBridge(null, { name: "host", version: "1" }, capabilities, { hostContext });
  Object.assign(window, { bridge, calls: [], told: [] });
  bridge.oncalltool = (params) => new Promise((resolve, reject) => window.calls.push({ params, resolve, reject }));
  bridge.onupdatemodelcontext = async ({ content }) => window.told.push(content[0].text) && {};
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  const initialized = new Promise((resolve) => (bridge.oninitialized = resolve));
  const sized = new Promise((resolve) => (bridge.onsizechange = ({ height }) => resolve((frame.style.height = `${height}px`))));
  frame.src = url;
  await Promise.all([initialized, sized]);
};
