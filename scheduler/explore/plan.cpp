#include "scheduler/explore/plan.hpp"

#include <sstream>

namespace skein {

std::string text_of(const Plan& plan) {
  std::string text;
  for (const Deviation& each : plan)
    text += (text.empty() ? "" : ",") + std::to_string(each.thread) + (each.preempts ? "p" : "s") +
            std::to_string(each.step) + "-" + std::to_string(each.target);
  return text;
}

std::optional<Plan> parse_plan(std::string_view text) {
  Plan plan;
  std::istringstream items{std::string(text)};
  for (std::string item; std::getline(items, item, ',');) {
    std::istringstream fields(item);
    Deviation& next = plan.emplace_back();
    char kind = 0, dash = 0;
    if (!(fields >> next.thread >> kind >> next.step >> dash >> next.target) || !fields.eof() ||
        (kind != 'p' && kind != 's') || dash != '-')
      return std::nullopt;
    next.preempts = kind == 'p';
  }
  return plan;
}

// Delta debugging: it leaves out ever shorter runs of deviations.
void shrink(Plan failing, const std::function<bool(const Plan&)>& fails, const std::function<bool()>& is_patient) {
  for (std::ptrdiff_t run = std::ssize(failing); run > 0;) {
    const std::size_t before = failing.size();
    for (std::ptrdiff_t start = 0; start < std::ssize(failing) && is_patient();) {
      Plan shorter = failing;
      shorter.erase(shorter.begin() + start, shorter.begin() + std::min(start + run, std::ssize(failing)));
      if (fails(shorter)) failing = std::move(shorter);
      else start += run;
    }
    if (run > 1 || failing.size() == before) run /= 2;
  }
}

Plan RunLog::plan() const {
  Plan taken;
  for (const Event& event : events())
    if (event.kind == Event::Kind::Taken) taken.push_back(event.deviation);
  return taken;
}

}  // namespace skein
