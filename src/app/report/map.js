const map = document.querySelector('.map'), view = map.viewBox.baseVal;
const whole = map.getAttribute('viewBox'), wholeWidth = view.width;
const onMap = ({x, y}) => new DOMPoint(x, y).matrixTransform(map.getScreenCTM().inverse());
const rescale = () => {
  map.style.setProperty('--zoom', view.width / wholeWidth);
  map.style.setProperty('--pixel', 1 / map.getScreenCTM().a);
  map.classList.toggle('zoomed', view.width < wholeWidth);
  map.classList.toggle('close', view.width < wholeWidth / 2);
};
const zoom = (point, wanted) => {
  const at = onMap(point), factor = Math.min(wanted, wholeWidth / view.width);
  view.x = at.x + (view.x - at.x) * factor;
  view.y = at.y + (view.y - at.y) * factor;
  view.width *= factor;
  view.height *= factor;
  rescale();
};
const apart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y) || 1;
// Where each pointer that is down was last. One drags, and two pinch.
const held = new Map();
map.onpointerdown = event => { held.set(event.pointerId, event); map.setPointerCapture(event.pointerId); return false; };
map.onpointerup = map.onpointercancel = event => held.delete(event.pointerId);
map.onpointermove = event => {
  const last = held.get(event.pointerId), other = [...held.values()].find(each => each !== last);
  if (!last) return;
  held.set(event.pointerId, event);
  if (other) return zoom(other, apart(last, other) / apart(event, other));
  const from = onMap(last), to = onMap(event);
  view.x += from.x - to.x;
  view.y += from.y - to.y;
};
map.addEventListener('wheel', event => {
  event.preventDefault();
  zoom(event, event.deltaY > 0 ? 1.3 : 1 / 1.3);
}, {passive: false});
map.ondblclick = () => { map.setAttribute('viewBox', whole); rescale(); };
new ResizeObserver(rescale).observe(map);
