// Spending a win: where its injuries go.

import { button, quiet, warning } from "../controls.js";
import { h } from "../dom.js";
import { form } from "../forms.js";
import { act } from "../session.js";
import { mayGuide } from "../state.js";
import { counted, listed } from "../words.js";
import { handOf } from "./hand.js";

export function placing(exchange) {
  const allocate = (input) => act("allocate", { exchange: exchange.id, ...input });
  const { stakes } = handOf(exchange, exchange.winner);
  return h(
    "div.placing",
    exchange.room
      ? injuries(exchange, allocate)
      : form(
          `spend-${exchange.id}`,
          (f) => [
            stakes.stakedProject &&
              (stakes.stakedProject.allowsWealth || mayGuide()) &&
              f.number("buy", "Successes to buy", { initial: 0, min: 0 }),
            f.submit("Take the successes"),
          ],
          allocate,
        ),
  );
}

function injuries({ id, room }, allocate) {
  const { family, count, ratings, spread, completesSeries } = room;
  const options = ratings.map((rating) => [rating, rating]);
  return form(
    `place-${id}`,
    (f) => [
      h("h3", `Place ${counted(count, "injury", "injuries")}: ${family}`),
      quiet("Low ratings build toward a series. High ones are easier to call."),
      f.picks("ratings", "Ratings", options, { most: count }),
      spread && quiet("One must be rated 4 or less, and another 5 or more."),
      completesSeries.length > 0 &&
        warning(`Placing ${listed(completesSeries)} completes a series.`),
      f.submit(
        `Place ${f.values.ratings.length} of ${count}`,
        button("All low", () => allocate({ placing: "LOW" })),
        button("All high", () => allocate({ placing: "HIGH" })),
      ),
    ],
    (values) => allocate({ injuries: values.ratings.map((rating) => ({ rating })) }),
  );
}
