atoll_layer(custom
  SOURCES minimise.cpp operators.cpp solve.cpp trials/command.cpp trials/evaluator.cpp trials/leaders.cpp
    trials/process.cpp trials/program.cpp trials/study.cpp trials/supervisor.cpp trials/trial.cpp trials/trial_loop.cpp
  PUBLIC_HEADERS black_box.hpp definition.hpp options.hpp solve.hpp)
atoll_layer(custom_search
  SOURCES search/choice_odds.cpp search/cma_run.cpp search/front.cpp search/lagrangian.cpp search/method.cpp
    search/model_minimum.cpp search/surrogate.cpp
    search/parameter_rules.cpp search/population.cpp search/portfolio.cpp search/quadratic_model.cpp search/space.cpp
    search/survival.cpp search/variation.cpp)
atoll_layer(custom_app SOURCES app/black_box_mode.cpp app/problem.cpp app/trial_files.cpp app/trials_view.cpp)
target_compile_options(atoll_custom_app PRIVATE ${ATOLL_QUICK_TO_COMPILE})
add_subdirectory(${PROJECT_SOURCE_DIR}/kernels/custom kernels)
