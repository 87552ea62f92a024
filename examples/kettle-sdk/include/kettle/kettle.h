/** @file
 *  @brief Opens kettles and boils water.
 */
#ifndef KETTLE_KETTLE_H
#define KETTLE_KETTLE_H

#include <stddef.h>
#include <stdint.h>

/** @defgroup devices Devices
 *  @brief Finding, opening and closing kettles.
 *  @{
 */

/** @brief The longest name of a kettle, with its terminating zero. */
#define KETTLE_MAX_NAME 64

/** @brief What a call came to. */
typedef enum kettle_status_t {
    KETTLE_OK = 0,          /**< The call did its job. */
    KETTLE_ERROR_NOT_FOUND, /**< No kettle has that name. */
    KETTLE_ERROR_EMPTY,     /**< There is too little water to heat. */
    KETTLE_ERROR_BUSY       /**< The kettle is already heating. */
} kettle_status_t;

/** @brief An open kettle. */
typedef struct kettle_device *kettle_t;

/** @brief Opens a kettle by its name.
 *
 *  A kettle stays open until kettle_close() is called.
 *
 *  @param[in]  name   At most #KETTLE_MAX_NAME bytes, or `NULL` for the first kettle.
 *  @param[out] kettle Receives the handle.
 *  @retval KETTLE_OK              The kettle is open.
 *  @retval KETTLE_ERROR_NOT_FOUND No kettle has that name.
 */
kettle_status_t kettle_open(const char *name, kettle_t *kettle);

/** @brief Switches a kettle off and releases it.
 *  @param kettle What kettle_open() gave.
 */
void kettle_close(kettle_t kettle);

/** @} */

/** @defgroup heating Heating
 *  @brief Bringing water to a temperature.
 *  @{
 */

/** @brief How to heat. */
typedef struct kettle_recipe_t {
    uint8_t celsius;       /**< The temperature to reach, from 40 to 100. */
    uint32_t hold_seconds; /**< How long to keep it; 0 switches off at once. */
} kettle_recipe_t;

/** @brief Called once a second while the water heats.
 *  @param celsius   The temperature now.
 *  @param user_data What was given to kettle_heat().
 */
typedef void (*kettle_progress_t)(uint8_t celsius, void *user_data);

/** @brief Heats the water, and returns when it is ready.
 *
 *  | Drink     | Celsius |
 *  | --------- | ------- |
 *  | Green tea | 80      |
 *  | Black tea | 100     |
 *
 *  @code{.c}
 *  kettle_recipe_t green_tea = {.celsius = 80};
 *  kettle_heat(kettle, &green_tea, NULL, NULL);
 *  @endcode
 *
 *  @param[in] kettle    An open kettle.
 *  @param[in] recipe    How to heat.
 *  @param[in] progress  May be `NULL`.
 *  @param[in] user_data Passed on to @p progress.
 *  @return #KETTLE_OK, or why nothing was heated.
 *  @warning The handle gets hot.
 *  @since 1.2
 */
kettle_status_t kettle_heat(kettle_t kettle, const kettle_recipe_t *recipe, kettle_progress_t progress,
                            void *user_data);

/** @brief Heats the water to 100 degrees.
 *  @param kettle An open kettle.
 *  @return As kettle_heat().
 *  @deprecated Use kettle_heat(), which takes a temperature.
 */
kettle_status_t kettle_boil(kettle_t kettle);

/** @} */

#endif
