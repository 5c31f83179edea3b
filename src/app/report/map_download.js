// Follows map.js. The page holds the legs once, in short paths. The link joins them into the one path of route.svg.
const link = document.querySelector('a[download]');
link.href = '#';
link.onclick = () => {
  const svg = document.querySelector('template').content.firstElementChild;
  const parts = [...map.querySelectorAll('.legs path')].map(path => path.getAttribute('d'));
  const data = parts.map((part, index) => index ? part.slice(part.indexOf('l') + 1) : part).join('');
  svg.firstElementChild.setAttribute('d', data);
  link.href = URL.createObjectURL(new Blob([svg.outerHTML + '\n'], {type: 'image/svg+xml'}));
};
