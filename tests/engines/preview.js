// Uses a preview page as a person would: picks a background, lets it play and steps through it.
module.exports = async (page, task) => {
  await page.getByRole("button", { name: task.button }).click();
  await page.waitForFunction(() => /frame [1-9]/.test(document.body.innerText));
  const slider = page.getByLabel("Frame", { exact: true });
  const pictures = [];
  await page.getByRole("button", { name: "Pause" }).click();
  for (let number = 0; number <= await slider.getAttribute("max"); number++) {
    await slider.fill(String(number));
    await page.getByText(`showing frame ${number}`).first().waitFor();
    pictures.push(await page.locator("#clips canvas").first().evaluate(c => c.toDataURL()));
  }
  return { pictures, text: await page.locator("body").innerText() };
};
