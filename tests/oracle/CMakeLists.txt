# Links nothing of the product, so that the two cannot share a mistake.
add_library(ral_oracle STATIC evaluator.cpp generator.cpp network.cpp shrink.cpp stack.cpp world.cpp)
target_include_directories(ral_oracle PUBLIC ${PROJECT_SOURCE_DIR})
ral_warnings(ral_oracle)
