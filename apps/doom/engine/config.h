/* The build settings that Chocolate Doom's source expects to find. */
#define PACKAGE_NAME "Chocolate Doom"
#define PACKAGE_TARNAME "heddle-doom" /* Names the folder of settings and saves. */
#define PACKAGE_VERSION "3.0.0"
#define PACKAGE_STRING PACKAGE_NAME " " PACKAGE_VERSION
#define PROGRAM_PREFIX "chocolate-"

#define HAVE_DECL_STRCASECMP 1
#define HAVE_DECL_STRNCASECMP 1
#define HAVE_DIRENT_H
#define HAVE_LIBPNG
