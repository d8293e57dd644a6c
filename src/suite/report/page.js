"use strict";
// What every report starts with. Text from the run only ever becomes text nodes.

const results = JSON.parse(document.getElementById("data").textContent);

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child));
  return element;
}

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// The item that has the focus, unless the reader has scrolled away from it.
function focusedOnScreen(items) {
  const item = items.find((each) => each.contains(document.activeElement));
  const box = item?.getBoundingClientRect();
  return box && box.top >= 0 && (box.bottom <= innerHeight + 1 || box.top < innerHeight / 2) ? item : null;
}

// Goes to the next item (step 1) or the previous one (-1), from what is on screen.
function stepThrough(items, step, block) {
  const TOP_MARGIN = 12;
  const top = (item) => item.getBoundingClientRect().top;
  const focused = focusedOnScreen(items);
  const item = focused ? items[clamp(items.indexOf(focused) + step, 0, items.length - 1)]
    : step > 0 ? items.find((each) => top(each) > TOP_MARGIN) ?? items.at(-1)
      : items.findLast((each) => top(each) < 0) ?? items[0];
  item?.focus({ preventScroll: true });
  item?.scrollIntoView({ block });
}

function makeKeyHelp(keys) {
  return make("p", { className: "faint keys" }, ...Object.entries(keys).map(([key, meaning]) =>
    make("span", {}, make("kbd", {}, key), ` ${meaning}`)));
}

function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
}

function toggleTheme() {
  setTheme(document.documentElement.dataset.theme !== "dark");
}

setTheme(matchMedia("(prefers-color-scheme: dark)").matches);
