// Text from outside reaches the page only through `make`, as text nodes, so it can never become markup.

type Child = Node | string;

export function make<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className: string, ...children: Child[]) {
  const element = Object.assign(document.createElement(tag), className ? { className } : {});
  element.append(...children);
  return element;
}

/** For an action that a second press would undo or repeat: a double click, or a key that is held, is one press. */
export function onPress(element: HTMLElement, action: () => void): void {
  element.onclick = ({ detail }) => {
    if (detail < 2) action();
  };
  element.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter") event.preventDefault();
  });
}

export function smallButton(text: string, ariaLabel: string, action: () => void): HTMLButtonElement {
  const button = Object.assign(make("button", "small", text), { type: "button", ariaLabel });
  onPress(button, action);
  return button;
}

/** Puts the answer to a press in its place, and that in view. */
export function answer(place: HTMLElement, ...children: Child[]): void {
  place.replaceChildren(...children);
  if (children.length) place.scrollIntoView({ block: "nearest" });
}

export function byId<T extends HTMLElement>(id: string, type: new () => T): T {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new TypeError(`the page has no ${type.name} #${id}`);
  return element;
}
