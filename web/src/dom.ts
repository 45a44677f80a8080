// Text from outside reaches the page only through `make`, as text nodes, so it can never become markup.

type Child = Node | string;

export function make<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className: string, ...children: Child[]) {
  const element = Object.assign(document.createElement(tag), className ? { className } : {});
  element.append(...children);
  return element;
}

export function smallButton(text: string, ariaLabel: string, onclick: () => void): HTMLButtonElement {
  return Object.assign(make("button", "small", text), { type: "button", ariaLabel, onclick });
}

export function byId<T extends HTMLElement>(id: string, type: new () => T): T {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new TypeError(`the page has no ${type.name} #${id}`);
  return element;
}
