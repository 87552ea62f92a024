#include <kettle/kettle.h>

int main(void) {
    kettle_t kettle;
    if (kettle_open(NULL, &kettle) != KETTLE_OK)
        return 1;

    kettle_recipe_t green_tea = {.celsius = 80};
    kettle_status_t status = kettle_heat(kettle, &green_tea, NULL, NULL);
    kettle_close(kettle);
    return status != KETTLE_OK;
}
