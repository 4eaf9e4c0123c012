// Text from the logs is only ever set as textContent.

const $ = selector => document.querySelector(selector);
const $$ = selector => [...document.querySelectorAll(selector)];

// add appends a new element to parent, and returns it.
function add(parent, tag, className = "", text = "") {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.textContent = text;
  return parent.appendChild(element);
}

// addFilterButton appends a name that filters the page when it is clicked.
function addFilterButton(parent, filter, value) {
  const button = add(parent, "button", "name", value);
  Object.assign(button.dataset, { filter, value });
  return button;
}

// penFor clears a canvas and returns its context, which draws in CSS pixels.
function penFor(canvas, width, height) {
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

const colour = name => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
const px = length => `${length}px`;
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
