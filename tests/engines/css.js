// Lays out each frame of a style sheet's clip twice, in a column: by the frame's own class, and by
// the clip's animation stopped at that time. Then once more, by the animation after its end.
module.exports = async (page, task) => {
  await page.addStyleTag({ url: task.file });
  await page.evaluate(({ name, count, fps, background }) => {
    document.body.style = `margin: 0; display: grid; width: min-content; background: ${background}`;
    const add = className =>
      document.body.appendChild(Object.assign(document.createElement("div"), { className }));
    for (let i = 0; i < count; i++) add(`${name}_${String(i).padStart(4, "0")}`);
    for (let i = 0; i <= count; i++) {
      const [animation] = add(name).getAnimations();
      animation.pause();
      animation.currentTime = (i + 0.5) * 1000 / fps;
    }
  }, task);
  await page.evaluate(files => Promise.all(files.map(
    src => Object.assign(new Image(), { src }).decode())), task.pages);
  return (await page.locator("body").screenshot()).toString("base64");
};
