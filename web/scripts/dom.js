// Small helpers for the page's elements.

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}.`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 */
export function make(tag, className = "", text = "") {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.textContent = text;
  return made;
}

/**
 * @param {string} label
 * @param {() => void} action
 */
export function makeButton(label, action) {
  const button = make("button", "", label);
  button.addEventListener("click", action);
  return button;
}

/**
 * Sets an attribute, or removes it if there is no value.
 * @param {Element | null | undefined} element
 * @param {string} name
 * @param {string | false | undefined} value
 */
export function setAttribute(element, name, value) {
  if (typeof value === "string") element?.setAttribute(name, value);
  else element?.removeAttribute(name);
}

/**
 * The JSON that an element holds.
 * @param {Element | null} script
 * @returns {unknown}
 */
export function dataIn(script) {
  return JSON.parse(script?.textContent ?? "null");
}

/** @param {string} words */
export function say(words) {
  byId("status").textContent = words;
}

/**
 * Gives each action a button and a key, either of which may be empty.
 * @param {[id: string, key: string, action: () => void][]} commands
 */
export function bindCommands(commands) {
  for (const [id, , action] of commands) document.getElementById(id)?.addEventListener("click", action);
  document.addEventListener("keydown", (event) => {
    const command = commands.find(([, key]) => key === event.key);
    const isTyping = event.target instanceof Element && event.target.closest("input, select, dialog");
    if (!command || isTyping || event.defaultPrevented || event.ctrlKey || event.altKey || event.metaKey) return;
    if (getComputedStyle(byId("controls")).visibility === "hidden") return;
    event.preventDefault();
    command[2]();
  });
}

/** @param {Record<string, unknown>} usable For each button's id, whether it can be used now. */
export function enable(usable) {
  for (const [id, isUsable] of Object.entries(usable)) byId(id).toggleAttribute("disabled", !isUsable);
}

/**
 * @param {string} name The file's name without its extension.
 * @param {string} pgn
 */
export function download(name, pgn) {
  const link = make("a");
  link.download = `${name.replace(/[^\p{L}\p{N}]+/gu, " ").trim().slice(0, 80) || "game"}.pgn`;
  link.href = URL.createObjectURL(new Blob([pgn], { type: "application/x-chess-pgn" }));
  link.click();
}

/**
 * Runs something that uses the browser's storage, which a private window may refuse.
 * @template T
 * @param {() => T} use
 */
export function withStorage(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}
