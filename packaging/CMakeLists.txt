install(TARGETS trialview)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/resources/demo DESTINATION ${CMAKE_INSTALL_DATADIR}/trialview)
install(FILES ${PROJECT_SOURCE_DIR}/resources/icon.svg RENAME trialview.svg
        DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES trialview.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES org.trialview.trialview.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo)
install(FILES trialview.bash RENAME trialview DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES trialview.zsh RENAME _trialview DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(FILES copyright ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS trialview.1)
execute_process(COMMAND gzip -9nc ${CMAKE_CURRENT_SOURCE_DIR}/trialview.1
                OUTPUT_FILE ${CMAKE_CURRENT_BINARY_DIR}/trialview.1.gz COMMAND_ERROR_IS_FATAL ANY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/trialview.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The trialview maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "Shows scalar charts, histograms, tensors and epoch tables from TensorBoard,
SageMaker Debugger, AllenNLP, console logs, CSV and HDF5, without Python or a server.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Qt loads its platform plugins and a font at run time, which dpkg-shlibdeps cannot see.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "qt6-wayland, openssh-client, rclone")
include(CPack)
