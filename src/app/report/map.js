const map = document.querySelector('.map'), view = map.viewBox.baseVal;
const whole = map.getAttribute('viewBox'), wholeWidth = view.width;
const pointer = event => new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM().inverse());
const rescale = () => map.style.setProperty('--zoom', view.width / wholeWidth);
let held;
map.onpointerdown = event => { held = pointer(event); map.setPointerCapture(event.pointerId); return false; };
map.onpointerup = map.onpointercancel = () => { held = null; };
map.onpointermove = event => {
  if (!held) return;
  const at = pointer(event);
  view.x += held.x - at.x;
  view.y += held.y - at.y;
};
map.addEventListener('wheel', event => {
  event.preventDefault();
  const at = pointer(event), factor = Math.min(event.deltaY > 0 ? 1.3 : 1 / 1.3, wholeWidth / view.width);
  view.x = at.x + (view.x - at.x) * factor;
  view.y = at.y + (view.y - at.y) * factor;
  view.width *= factor;
  view.height *= factor;
  rescale();
}, {passive: false});
map.ondblclick = () => { map.setAttribute('viewBox', whole); rescale(); };
