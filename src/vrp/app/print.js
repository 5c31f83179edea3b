for (const button of document.querySelectorAll('button.print')) {
  button.onclick = () => {
    const own = button.closest('.sheet');
    for (const sheet of document.querySelectorAll('.sheet')) sheet.classList.toggle('unprinted', own && sheet !== own);
    print();
  };
}
addEventListener('afterprint', () => {
  for (const sheet of document.querySelectorAll('.unprinted')) sheet.classList.remove('unprinted');
});
