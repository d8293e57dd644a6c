"use strict";
// What every report starts with. Text from the run only ever becomes text nodes.

const results = JSON.parse(document.getElementById("data").textContent);

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child));
  return element;
}

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
}

function toggleTheme() {
  setTheme(document.documentElement.dataset.theme !== "dark");
}

setTheme(matchMedia("(prefers-color-scheme: dark)").matches);
