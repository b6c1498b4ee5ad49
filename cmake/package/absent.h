#warning "Rosehip does not support @title@, and declares none of its functions"
#include <@base@>
