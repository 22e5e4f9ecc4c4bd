// A run loop of the host's own, which finds the lines that a script has run.
//
//   g++ run_loop.cpp $(pkg-config --cflags --libs skein)
#include <iostream>
#include <set>
#include <skein/scheduling.hpp>

class Coverage final : public skein::RunLoop {
 public:
  explicit Coverage(std::set<unsigned>& lines) : lines_(lines) {}

 private:
  void before_op(const Op& op) override {
    if (op.file == "sign.pl") lines_.insert(op.line);
  }

  std::set<unsigned>& lines_;
};

int main() {
  std::set<unsigned> lines;
  skein::Runtime perl;
  perl.eval(R"(sub sign {
                 if ($_[0] < 0) {
                   return 'negative';
                 }
                 return 'not negative';
               })",
            "sign.pl");
  perl.set_run_loop(std::make_unique<Coverage>(lines));
  perl.call("sign", {1});
  for (const unsigned line : lines) std::cout << "line " << line << " has run\n";
}
