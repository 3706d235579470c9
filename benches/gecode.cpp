// Counts the solutions of the models on standard input with Gecode, smallest domain first.
// Prints their total and the seconds spent posting and searching; reading is not timed.
//
// A model is: the number of variables, and each one's size and values; the number of
// all-differents, and each one's size and (variable, offset) pairs; the number of equations, and
// each one's size, (variable, coefficient) pairs and constant.
#include <chrono>
#include <gecode/int.hh>
#include <gecode/search.hh>
#include <iostream>
#include <string>
#include <vector>

using namespace Gecode;

struct Terms {
    std::vector<int> variables, numbers;
    int constant = 0;
};

struct Description {
    std::vector<std::vector<int>> domains;
    std::vector<Terms> all_differents, equations;
};

class Model : public Space {
    IntVarArray x;

    IntVarArgs scope(const Terms& terms) {
        IntVarArgs chosen;
        for (int variable : terms.variables) chosen << x[variable];
        return chosen;
    }

public:
    Model(const Description& model, IntPropLevel level) : x(*this, model.domains.size()) {
        for (int i = 0; i < x.size(); i++) x[i] = IntVar(*this, IntSet(IntArgs(model.domains[i])));
        for (const Terms& terms : model.all_differents) {
            bool has_offsets = terms.numbers != std::vector<int>(terms.numbers.size(), 0);
            if (has_offsets) distinct(*this, IntArgs(terms.numbers), scope(terms), level);
            else distinct(*this, scope(terms), level);
        }
        for (const Terms& terms : model.equations) {
            // On two variables, domain consistency is cheap, and domain all-different needs it.
            IntPropLevel strength = terms.variables.size() == 2 ? level : IPL_DEF;
            linear(*this, IntArgs(terms.numbers), scope(terms), IRT_EQ, terms.constant, strength);
        }
        branch(*this, x, INT_VAR_SIZE_MIN(), INT_VAL_MIN());
    }

    Model(Model& other) : Space(other) { x.update(*this, other.x); }

    Space* copy() override { return new Model(*this); }
};

int number() {
    int value = 0;
    std::cin >> value;
    return value;
}

std::vector<Terms> read_terms(bool has_constant) {
    std::vector<Terms> all(number());
    for (Terms& terms : all) {
        for (int left = number(); left > 0; left--) {
            terms.variables.push_back(number());
            terms.numbers.push_back(number());
        }
        if (has_constant) terms.constant = number();
    }
    return all;
}

int main(int argc, char** argv) {
    IntPropLevel level = argc > 1 && std::string(argv[1]) == "domain" ? IPL_DOM : IPL_VAL;
    std::vector<Description> models(number());
    for (Description& model : models) {
        model.domains.resize(number());
        for (auto& domain : model.domains)
            for (int left = number(); left > 0; left--) domain.push_back(number());
        model.all_differents = read_terms(false);
        model.equations = read_terms(true);
    }

    auto start = std::chrono::steady_clock::now();
    long long total = 0;
    for (const Description& description : models) {
        Model root(description, level);
        DFS<Model> search(&root);
        while (Model* solution = search.next()) {
            total++;
            delete solution;
        }
    }
    std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    std::cout << total << " " << seconds.count() << "\n";
}
