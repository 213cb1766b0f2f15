document.addEventListener("click", async ({target}) => {
  const card = target.closest("button.card"), enlarged = document.getElementById("enlarged");
  if (card) {
    document.getElementById("enlarged-title").textContent = card.querySelector("title")?.textContent ?? "A card";
    enlarged.lastElementChild.innerHTML = card.innerHTML;
    enlarged.showModal();
  } else if (target == enlarged) {
    enlarged.close();
  } else if (target.matches(".copy")) {
    await navigator.clipboard.writeText(target.previousElementSibling.textContent);
    target.textContent = "Copied";
  }
});
